import { join } from 'node:path';
import { agentsBin, NPM_SUM } from '../support/world';
import { BOTH_THEMES, expect, expectPresentable, test } from './fixtures';
import {
  button,
  chooseCommandAgent,
  chooseFromMenu,
  drop,
  openTab,
  region,
  runStatus,
  runTask,
  taskBox,
} from './steps';

test('a folder given as an argument opens, and the draft survives navigation and a restart', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld(NPM_SUM);
  const first = await start(world, { folder: 'my project' });
  await taskBox(first.page).fill('Half a thought');
  await openTab(first.page, 'Runs');
  await openTab(first.page, 'Flows');
  await expect(taskBox(first.page)).toHaveValue('Half a thought');
  await first.close();

  const { page } = await start(world);
  await region(page, 'Recent projects')
    .getByRole('button', { name: /^my project/ })
    .click();
  await expect(taskBox(page)).toHaveValue('Half a thought');
});

test('each screen is accessible in both themes, and fits the smallest window', async ({ makeWorld, start }) => {
  const scripts = { test: 'node test.js', lint: 'node lint.js', build: 'node build.js' };
  const world = makeWorld({ ...NPM_SUM, 'package.json': JSON.stringify({ scripts }) });
  const app = await start(world, { folder: world.project });
  const { page } = app;
  await app.resize(1024, 680);
  await expect(page.getByLabel('Has to pass')).toBeVisible();
  await expectPresentable(page, BOTH_THEMES);

  for (const [tab, text] of [
    ['Runs', 'No runs yet'],
    ['Templates', 'Built in'],
    ['Settings', 'Longest silence'],
    ['Home', 'Claude Code'],
  ]) {
    await openTab(page, tab);
    await expect(page.getByRole('main')).toContainText(text);
    await expectPresentable(page, BOTH_THEMES);
  }

  await chooseFromMenu(app, 'palette');
  await expect(page.getByRole('option', { name: 'my project' })).toBeVisible();
  await expectPresentable(page, BOTH_THEMES);
  await page.keyboard.type('my proj');
  await expect(page.getByRole('option', { name: 'my project' })).toHaveAttribute('aria-selected', 'true');
  await page.keyboard.press('Enter');
  await expect(taskBox(page)).toBeVisible();
});

test('with its checks switched off, a run says "not verified" and shows no green check', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld(NPM_SUM);
  const { page } = await start(world, { folder: world.project });
  await openTab(page, 'Settings');
  await page.getByLabel('Longest silence').fill('1h banana');
  await expect(region(page, 'Time limits')).toContainText('Write a time with its unit');
  await page.getByLabel('Tests', { exact: true }).fill('');
  await chooseCommandAgent(page, world.agent('echo hello > new.txt; finish'));
  await expect(region(page, 'What will run')).toContainText('will not be verified');

  await runTask(page);
  await expect(runStatus(page)).toHaveText('Done, not verified');
  await expect(region(page, 'Evidence')).toContainText('No check');
  await expect(page.locator('.lucide-circle-check')).toHaveCount(0);
});

test('a missing agent and an unreadable folder get plain messages, and lose nothing', async ({ makeWorld, start }) => {
  const world = makeWorld(NPM_SUM);
  const app = await start(world, { folder: join(world.dir, 'gone'), env: { PATH: '/usr/bin:/bin' } });
  const { page } = app;
  await app.resize(1024, 680);
  await expect(page.getByText(/^Cannot open .*gone: /)).toBeVisible();
  await expect(page.getByRole('listitem').filter({ hasText: 'Claude Code' })).toContainText('Not installed');
  await expect(button(page, 'Install')).toBeVisible();
  await expectPresentable(page);

  await drop(page, world.project);
  const notice = page.getByRole('note').filter({ hasText: 'Claude Code is not installed' });
  await expect(notice.getByRole('button', { name: 'Install' })).toBeVisible();
  await expect(page.getByText(/^Cannot open /)).toBeHidden();
  await expectPresentable(page);
  await runTask(page, 'Keep these words');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('Claude Code is not installed');
  await expect(taskBox(page)).toHaveValue('Keep these words');

  await app.willPick(join(agentsBin, 'claude'));
  await button(page, 'Choose the program…').click();
  await expect(notice).toBeHidden();
});

test('a template and a dropped file each choose how the work is done', async ({ makeWorld, start }) => {
  const world = makeWorld();
  world.write({ 'plan.md': '- [ ] Write the docs\n' }, world.dir);
  const { page, willPick } = await start(world);
  await expect(button(page, 'Open a folder')).toBeVisible();

  await willPick(world.project);
  await drop(page, join(world.dir, 'plan.md'));
  await button(page, 'Choose its folder…').click();
  await expect(page.getByRole('radio', { name: /^A task file/ })).toBeChecked();
  expect(world.read('plan.md')).toContain('Write the docs');

  await openTab(page, 'Templates');
  await button(page, 'Use verified-task').click();
  await expect(taskBox(page)).toBeVisible();
});
