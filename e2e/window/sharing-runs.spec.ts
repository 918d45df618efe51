import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { BROKEN_SUM, root } from '../support/world';
import type { App } from './app';
import { expect, expectPresentable, test } from './fixtures';
import {
  button,
  chooseCommandAgent,
  chooseFromMenu,
  drop,
  FIX_SUM,
  openTab,
  region,
  runStatus,
  runTask,
  screenOf,
} from './steps';

const SET_CLIPBOARD = `]52;c;${btoa('from the replay')}`;

async function exportAs({ page, willPick }: App, what: string, file: string) {
  await willPick(file);
  await button(page, 'Export').click();
  await page.getByRole('menuitem', { name: what }).click();
  await expect(page.getByRole('dialog', { name: what })).toContainText('may hold others');
  if (what === 'Export one terminal') await expectPresentable(page);
  await button(page, 'Save as…').click();
  await expect(page.getByRole('dialog', { name: what })).toBeHidden();
}

/** The screen at the end of a cast, as asciinema's own player draws it. */
async function playedByAsciinema({ electron }: App, world, cast: string) {
  const bundle = pathToFileURL(join(root, 'node_modules/asciinema-player/dist/bundle/asciinema-player.min.js'));
  world.write({ 'player.html': `<body><script src="${bundle}"></script>` }, world.dir);
  const opening = electron.waitForEvent('window');
  await electron.evaluate(
    ({ BrowserWindow }, file) => new BrowserWindow({ webPreferences: { partition: 'player' } }).loadFile(file),
    join(world.dir, 'player.html'),
  );
  const page = await opening;
  await page.evaluate(
    (data) => void AsciinemaPlayer.create({ data }, document.body, { autoPlay: true, speed: 10 }),
    cast,
  );
  return page;
}

test('a run is exported, deleted and restored, and on another machine it is only watched', { tag: '@full' }, async ({
  makeWorld,
  start,
}) => {
  // The token is masked as it is recorded, which leaves the export only the ordinary value.
  const world = makeWorld({ ...BROKEN_SUM, '.env': 'REGION=far-north\n' });
  const sender = await start(world, { folder: world.project, env: { DEPLOY_TOKEN: 'tok-1234567890' } });
  const agent = world.agent(
    `printf '\\033${SET_CLIPBOARD}\\007'; echo "Deploying with $DEPLOY_TOKEN to far-north"; ${FIX_SUM}; finish`,
  );
  await chooseCommandAgent(sender.page, agent);
  await runTask(sender.page);
  await expect(runStatus(sender.page)).toContainText('Done and verified');
  const [run, cast, report] = ['fix.ralphrun', 'fix.cast', 'fix.md'].map((name) => join(world.dir, name));
  await exportAs(sender, 'Export the run', run);
  await expect(sender.page.getByText('fix.ralphrun was saved. Known secrets were masked in 1 place.')).toBeVisible();
  await exportAs(sender, 'Export one terminal', cast);
  await exportAs(sender, 'Export a report', report);
  expect(readFileSync(report, 'utf8')).toContain('**Proven**');
  const player = await playedByAsciinema(sender, world, readFileSync(cast, 'utf8'));
  await expect(player.locator('body')).toContainText('Deploying with [masked]');
  await player.close();

  await test.step('the list of runs', async () => {
    const { page } = sender;
    await button(page, 'Back to my project').click();
    await openTab(page, 'Runs');
    const list = region(page, 'Run list');
    await expect(list).toContainText(/Make add\(\) add.* \d+ kB.*Done and verified/);
    await page.getByLabel('Outcome').selectOption('Not done');
    await expect(page.getByText('No run matches')).toBeVisible();
    await page.getByLabel('Outcome').selectOption('Done');
    await page.getByLabel('Find a run').fill('ADD make');
    await expectPresentable(page);
    await button(page, 'Delete Make add() add').click();
    await expect(page.getByText('No runs yet')).toBeVisible();
    await button(page, 'Undo').click();
    await expect(list).toContainText('Make add() add');
  });
  await sender.close();

  const elsewhere = makeWorld({}, { git: false });
  const receiver = await start(elsewhere, { folder: run });
  const { page, electron } = receiver;
  const screen = page.locator('.xterm-rows');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Make add() add');
  await expect(runStatus(page)).toContainText('Done and verified');
  await expect(page.getByRole('button', { name: /^(Resume|New run|Undo|Branch)/ })).toHaveCount(0);
  await expect(screen.first()).toContainText('Deploying with [masked]');
  await region(page, 'Proof')
    .getByRole('button', { name: /failed before and passes now/ })
    .click();
  await region(page, 'Proof').getByRole('button', { name: 'before the work' }).click();
  await expect(screenOf(page, 'Check terminal')).toContainText('ERR_ASSERTION');

  await receiver.willPick(cast);
  await chooseFromMenu(receiver, 'open-replay');
  await expect(screen).toHaveCount(1);
  await expect(screen).toContainText('Deploying with [masked]');
  expect(await electron.evaluate(({ clipboard }) => clipboard.readText())).not.toContain('from the replay');

  const old = '{"version":2,"width":40,"height":8}\r\n[0.1,"o","Made by "]\r\n[0.4,"o","asciinema 2"]\r\n[0.5,"o","to';
  elsewhere.write({ 'old.cast': old, 'bad.ralphrun': 'Hello' });
  await drop(page, join(elsewhere.project, 'old.cast'));
  await expect(screen).toContainText('Made by asciinema 2');
  await expect(page.locator('.toast')).toHaveCount(0);
  await expectPresentable(page);
  await drop(page, join(elsewhere.project, 'bad.ralphrun'));
  await expect(page.getByText('Cannot open bad.ralphrun: it is not a run')).toBeVisible();

  await chooseFromMenu(receiver, 'home');
  await expect(region(page, 'Opened replays')).toContainText(/old.*Terminal recording.*Done and verified/);
  await expectPresentable(page);
});
