import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { freePort } from '../../src/main/system/ports';
import { processesOf } from '../../src/main/system/tree';
import { sandboxed, startServer } from '../support/sandbox';
import { shop } from '../support/shop';
import { expect, expectPresentable, test } from './fixtures';
import { previewedPage } from './previewed';
import { button, chooseCommandAgent, chooseFromMenu, region, runStatus, runTask } from './steps';

async function finishRun(app, world, work) {
  await chooseCommandAgent(app.page, world.agent(`${work}; finish`));
  await runTask(app.page, 'Rename the shop');
  await expect(runStatus(app.page)).toContainText('Done');
  await button(app.page, 'Review').click();
}

const copies = (world) => (existsSync(join(world.data, 'previews')) ? readdirSync(join(world.data, 'previews')) : []);
const visibleViews = ({ electron }) =>
  electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].contentView.children.flatMap((view) =>
      view.getVisible() ? view.getBounds() : [],
    ),
  );

test('an app is shown before and after, steps back for a dialog, and ends with a reload or a kill', {
  tag: '@full',
}, async ({ makeWorld, start }) => {
  const world = sandboxed(makeWorld(shop(await freePort())));
  const app = await start(world, { folder: world.project });
  const { page } = app;
  await finishRun(app, world, "echo 'New shop' > title.txt");
  expect(copies(world)).toEqual([]);

  const after = await previewedPage(app, () => button(page, 'Preview').click());
  await expect(after.getByText('live from New shop')).toBeVisible();
  const before = await previewedPage(app, () => page.getByRole('tab', { name: 'Before' }).click());
  await expect(before.getByText('live from Old shop')).toBeVisible();
  const room = await page.locator('.preview-room').boundingBox();
  const rounded = Object.fromEntries(Object.entries(room).map(([name, length]) => [name, Math.round(length)]));
  await expect.poll(() => visibleViews(app)).toEqual([rounded]);

  await chooseFromMenu(app, 'palette');
  await expect.poll(() => visibleViews(app)).toEqual([]);
  await expect(page.getByAltText('The app as it last looked')).toBeAttached();
  await page.keyboard.press('Escape');
  await expect.poll(() => visibleViews(app)).toHaveLength(1);

  const pane = region(page, 'Preview');
  await expect(pane).not.toContainText('shop.cjs');
  await pane.getByRole('button', { name: 'Details' }).click();
  const command = pane.getByLabel('Command that starts the app');
  await expect(command).toHaveValue('node shop.cjs');
  await command.fill('echo No stock; exit 3');
  await button(page, 'Save and start').click();
  await expect(pane.getByRole('alert')).toContainText('The app stopped before it had a page to show.');
  await expect(pane).toContainText(/exit 3\nNo stock/);
  await expectPresentable(page);
  await button(page, 'Close the preview').click();
  await expect(button(page, 'Preview')).toBeFocused();
  await expect.poll(() => copies(world)).toEqual([]);

  await button(page, 'Preview').click();
  await button(page, 'Show the details').click();
  await expect(command).toHaveValue('echo No stock; exit 3');
  const again = await previewedPage(app, () => button(page, 'Use the detected command').click());
  await expect(again.getByRole('heading')).toHaveText('New shop');
  for (const leave of [() => page.reload(), () => app.kill()]) {
    if (copies(world).length === 0) await previewedPage(app, () => button(page, 'Preview').click());
    const mark = `RALPH_TREE_preview_${copies(world)[0]}`;
    expect(processesOf(mark)).not.toEqual([]);
    await leave();
    await expect.poll(() => [copies(world), processesOf(mark)]).toEqual([[], []]);
  }
});

test('a previewed page has no rights, cannot leave, and reaches only the hosts that were allowed', {
  tag: '@full',
}, async ({ makeWorld, start }) => {
  let calls = 0;
  const local = createServer((_, response) => response.end(String(++calls))).listen(0, '127.0.0.1');
  local.on('connection', () => calls++);
  await once(local, 'listening');
  const localUrl = `http://127.0.0.1:${local.address().port}/`;
  const elsewhere = await startServer('127.0.0.2', 'document.title = "Styled"');
  const world = makeWorld();
  const app = await start(world, { folder: world.project });
  const { page, electron, desktop } = app;
  const html = `<h1>Shop</h1><a href="${localUrl}">Away</a> <a href="README.md" download>Save</a><script src="${elsewhere.url}/s.js"></script>`;
  await finishRun(app, world, `echo '${html}' > index.html`);

  const first = await previewedPage(app, () => button(page, 'Preview').click());
  await expect(first.getByRole('heading')).toHaveText('Shop');
  const pane = region(page, 'Preview');
  await expect(pane).toContainText(`The app was kept from reaching 127.0.0.2:${elsewhere.port}.`);
  await expect(first).toHaveTitle('');
  await first.evaluate(() => localStorage.setItem('kept', 'yes'));
  await expectPresentable(page);
  const view = await previewedPage(app, () => button(page, 'Allow for this project').click());
  await expect(view).toHaveTitle('Styled');

  const found = await view.evaluate(
    async ([url, file]) => ({
      globals: [typeof require, typeof process, typeof desktop, localStorage.length],
      local: await fetch(url, { mode: 'no-cors' }).then(() => 'settled'),
      socket: await new Promise((resolve) => {
        Object.assign(new WebSocket(url.replace('http', 'ws')), { onerror: () => resolve('refused') });
      }),
      file: await fetch(file).catch(() => 'refused'),
      notifications: await Notification.requestPermission(),
      opened: window.open(url),
    }),
    [localUrl, pathToFileURL(join(world.project, 'README.md')).href],
  );
  expect(found).toEqual({
    globals: ['undefined', 'undefined', 'undefined', 0],
    local: 'settled',
    socket: 'refused',
    file: 'refused',
    notifications: 'denied',
    opened: null,
  });
  await expect(pane).toContainText(`A preview stays in the app, so it did not open ${localUrl}`);

  const guarded = await electron.evaluate(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0].contentView.children.at(-1);
    const isPrevented = (source, name, link) => {
      void webContents.executeJavaScript(`document.links[${link}].click()`, true);
      return new Promise((resolve) => source.once(name, (event) => resolve(event.defaultPrevented)));
    };
    return {
      ...webContents.getLastWebPreferences(),
      isPersistent: webContents.session.isPersistent(),
      download: await isPrevented(webContents.session, 'will-download', 1),
      navigation: await isPrevented(webContents, 'will-navigate', 0),
    };
  });
  expect(guarded).toMatchObject({ sandbox: true, isPersistent: false, download: true, navigation: true });
  expect([calls, await desktop.openedLinks()]).toEqual([0, []]);

  await page.getByRole('tab', { name: 'Before' }).click();
  await expect(pane).toContainText('Before this run, the project had no page and no app to start.');
  await expect.poll(() => visibleViews(app)).toEqual([]);
  await app.close();
  expect(copies(world)).toEqual([]);
  local.close();
  elsewhere.stop();
});
