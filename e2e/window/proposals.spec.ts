import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { png } from '../support/images';
import { says } from '../support/says';
import { BOTH_THEMES, expect, expectPresentable, test } from './fixtures';
import { button, chooseCommandAgent, region, release, runStatus, taskBox } from './steps';

const REQUEST = 'A page for my tea shop, with a menu and opening hours';
const PLAN = says({
  items: [
    { title: 'Lay out the page', text: 'Make index.html, with the name of the shop.', needs: [] },
    { title: 'Add the menu', text: 'List each tea with its price.', needs: [1] },
    { title: 'Add the opening hours', text: 'One line for each day.', needs: [1] },
  ],
});
const CHECKS = `echo "require('node:test')('the shop has a README', () => require('node:fs').accessSync('README.md'))" > shop.test.js
${says({ checks: [{ name: 'tests', command: 'node --test', about: 'Runs every test of the shop, also those added later.' }] })}`;
const AGENT = `case $RALPH_ITEM in
checks) ${CHECKS};;
plan) await_note go; ${PLAN};;
*) ls "$(dirname "$RALPH_RESULT")/screenshots" > "$NOTES/seen-$RALPH_ITEM"; echo made > "$RALPH_ITEM.txt"; finish;;
esac`;

const thumbnails = (scope) => scope.getByRole('img', { name: /^Screenshot \d$/ });

function paste(box, bytes: Buffer) {
  return box.evaluate(
    (element, numbers) => {
      const clipboardData = new DataTransfer();
      clipboardData.items.add(new File([new Uint8Array(numbers)], 'image.png', { type: 'image/png' }));
      element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
    },
    [...bytes],
  );
}

async function dropOn(page, box, path: string) {
  const [session, { x, y }] = [await page.context().newCDPSession(page), await box.boundingBox()];
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, x: x + 20, y: y + 20, data });
}

test('checks are set up, and a paragraph with screenshots is planned, edited and run', { tag: '@full' }, async ({
  makeWorld,
  start,
}) => {
  test.slow();
  const world = makeWorld();
  const app = await start(world, { folder: world.project });
  const { page } = app;
  await app.resize(1024, 680);
  await chooseCommandAgent(page, world.agent(AGENT));

  await taskBox(page).fill(REQUEST);
  await paste(taskBox(page), Buffer.from('no image'));
  await expect(page.getByRole('alert')).toContainText('image.png is not a PNG');
  await paste(taskBox(page), png());
  writeFileSync(join(world.dir, 'green.png'), png([20, 140, 80]));
  await dropOn(page, taskBox(page), join(world.dir, 'green.png'));
  await expect(thumbnails(page)).toHaveCount(2);
  await page.reload();
  await expect(thumbnails(page)).toHaveCount(2);
  await expect(taskBox(page)).toHaveValue(REQUEST);
  await expectPresentable(page, BOTH_THEMES);
  await button(page, 'Remove screenshot 2').click();
  await button(page, 'Put it back').click();
  await expect(thumbnails(page)).toHaveCount(2);
  await button(page, 'Remove screenshot 2').click();
  await expect(thumbnails(page)).toHaveCount(1);

  await button(page, 'Set up checks').click();
  await button(page, 'Propose checks').click();
  const proposal = page.getByRole('dialog', { name: 'Proposed checks' });
  await expect(proposal.getByRole('listitem', { name: 'Tests' })).toContainText(/Passed.*the shop has a README/s, {
    timeout: 60_000,
  });
  expect(existsSync(join(world.project, 'shop.test.js'))).toBe(false);
  await expectPresentable(page, BOTH_THEMES);
  await button(page, 'Use these checks').click();
  await expect(region(page, 'What will run')).toContainText('Tests', { timeout: 60_000 });
  await expect(button(page, 'Set up checks')).toHaveCount(0);

  await button(page, 'Plan it for me').click();
  await expect(runStatus(page)).toContainText('Running');
  release(world);
  await region(page, 'Graph')
    .getByRole('button', { name: /Add the menu: Batch 2/ })
    .click({ timeout: 60_000 });
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Add a screenshot').click()]);
  await chooser.setFiles(join(world.dir, 'green.png'));
  await expect(thumbnails(page)).toHaveCount(1);
  await button(page, 'Save').click();
  await expect(button(page, 'Undo edit')).toBeVisible();
  await page.getByLabel('Where the work goes').selectOption('branch');
  await expectPresentable(page, BOTH_THEMES);
  await button(page, 'Run').click();
  await expect(page.getByRole('heading', { name: REQUEST, level: 1 })).toBeVisible();
  await expect(runStatus(page)).toContainText('Done', { timeout: 90_000 });
  expect(['2', '3'].map((id) => world.note(`seen-${id}`).trim().split('\n').length)).toEqual([2, 1]);
  expect(world.git('status', '--porcelain') + world.git('ls-files')).toBe('README.md\nshop.test.js');
});
