import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { emptyAccount } from '../support/empty-account';
import { bash, claimDone, startModel } from '../support/model';
import { agentsBin } from '../support/world';
import { BOTH_THEMES, expect, expectPresentable, test } from './fixtures';
import { button, chooseFromMenu, openTab, region, runStatus, runTask } from './steps';

test('an account with no Node.js, agent or git settings gets from a name to a sandboxed run', { tag: '@full' }, async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld({}, { git: false });
  const PATH = emptyAccount(world);
  const model = await startModel((turn) => [
    bash('command -v node || echo no node > found.txt'),
    claimDone(turn, 'Looked'),
  ]);
  const env = { PATH, ANTHROPIC_BASE_URL: model.url, RALPH_STUDIO_SANDBOX: 'on' };
  const app = await start(world, { env });
  const { page } = app;
  await app.resize(1024, 680);
  const dialog = page.getByRole('dialog');
  await expect(page.getByRole('listitem').filter({ hasText: 'Claude Code' })).toContainText('Not installed');
  await expectPresentable(page, BOTH_THEMES);

  await button(page, 'New project').click();
  await dialog.getByLabel('Name').fill('con');
  await expect(dialog).toContainText('Windows keeps the name');
  await dialog.getByLabel('Name').fill('Recipes: soups/stews');
  await expect(dialog).toContainText('“Recipes soups-stews”');
  await expectPresentable(page, BOTH_THEMES);
  await button(page, 'Create project').click();
  const project = join(world.env.HOME, 'Projects', 'Recipes soups-stews');

  await runTask(page, 'Look for Node.js');
  await expect(page.getByRole('main').getByRole('alert')).toContainText('Claude Code is not installed');
  await expectPresentable(page, BOTH_THEMES);
  await button(page, 'Install').click();
  await expect(dialog).not.toContainText('curl');
  await button(page, 'Install now').click();
  await expect(dialog).toContainText('Claude Code is installed.');
  await expectPresentable(page, BOTH_THEMES);
  await button(page, 'Done').click();
  await expect(page.locator('body')).not.toContainText('not installed');

  await button(page, 'Use my name…').click();
  await dialog.getByLabel('Name').fill('Ada Lovelace');
  await button(page, 'Save').click();
  await expect(dialog).toContainText('Write it like');
  await expectPresentable(page, BOTH_THEMES);
  await dialog.getByLabel('Email').fill('ada@example.invalid');
  await button(page, 'Save').click();
  await expect(button(page, 'Use my name…')).toBeHidden();
  await expect(dialog).toBeHidden();

  await button(page, 'Run').click();
  await expect(runStatus(page)).toHaveText('Done, not verified', { timeout: 90_000 });
  await expect(page.getByRole('list', { name: 'Progress' })).not.toContainText(/no(t)? sandbox/i);
  expect(world.git('-C', project, 'show', '--format=%an')).toMatch(/^Ada Lovelace\n.*\+no node$/s);
  await model.stop();
  await app.close();

  const again = await start(world, { env });
  await expect(again.page.getByRole('listitem').filter({ hasText: 'Claude Code' })).toContainText('Ready');
  await chooseFromMenu(again, 'new-project');
  await again.page.getByLabel('Name').fill('recipes soups-stews');
  await button(again.page, 'Create project').click();
  await expect(again.page.getByRole('alert')).toContainText('is already in that place');
  await again.willPick(world.notes);
  await button(again.page, 'Change…').click();
  await expect(again.page.getByLabel('Place')).toHaveValue(world.notes);
  await button(again.page, 'Create project').click();
  await expect(again.page.getByRole('navigation')).toContainText('recipes soups-stews');
});

test('every screen follows an install or a sign-in that is made outside the window', { tag: '@full' }, async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld();
  const bin = emptyAccount(world);
  const { HOME } = world.env;
  const model = await startModel((turn) => [bash('touch made.txt'), claimDone(turn, 'Made')]);
  const app = await start(world, { env: { PATH: bin, ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: '' } });
  const { page } = app;
  const row = (title) => page.getByRole('listitem').filter({ hasText: title });
  const claude = join(HOME, '.local', 'bin', 'claude');
  const install = () => symlinkSync(realpathSync(join(agentsBin, 'claude')), claude);
  mkdirSync(join(HOME, '.local', 'bin'), { recursive: true });

  await page.getByText('Also works with').click();
  await row('Gemini CLI').getByRole('button', { name: 'Install' }).click();
  await expect(page.getByRole('dialog')).toContainText('Gemini CLI needs Node.js');
  await expect(button(page, 'Install now')).toBeDisabled();
  await expectPresentable(page, BOTH_THEMES);
  await button(page, 'Get Node.js').click();
  await expect.poll(app.desktop.openedLinks).toEqual(['https://nodejs.org/en/download']);
  // As a version manager does it: a folder of its own, named in the profile.
  world.write(
    { 'managed/npm': '#!/bin/sh\nexit 1\n', '.bash_profile': `export PATH='${bin}:${HOME}/managed'\n` },
    HOME,
  );
  await expect(button(page, 'Install now')).toBeEnabled();
  await button(page, 'Cancel').click();

  install();
  await expect(row('Claude Code')).toContainText('Not signed in');
  await app.willPick(world.project);
  await button(page, 'Open a folder').click();
  await expect(page.getByRole('main')).toContainText('Claude Code is not signed in');
  await openTab(page, 'Settings');
  await expect(region(page, 'Default')).toContainText('Not signed in');
  world.write({ '.claude/settings.json': '{ "env": { "ANTHROPIC_API_KEY": "dummy-key" } }' }, HOME);
  await expect(region(page, 'Default')).toContainText('Ready');

  // The agent goes while the first check holds the run up.
  world.write({ Makefile: `test:\n\t@[ -e "$$NOTES/gone" ] || rm '${claude}'; touch "$$NOTES/gone"\n` });
  world.git('add', '-A');
  world.git('commit', '-qm', 'Add a check');
  await openTab(page, 'Flows');
  await runTask(page);
  const card = page.getByRole('article');
  await expect(card.getByRole('button', { name: 'Install' })).toBeVisible();
  await expect(card).toContainText('Claude Code is not installed');
  install();
  await expect(card).toContainText('Claude Code is installed now');
  await expect(card).not.toContainText(/not installed|Sign in/);
  await expectPresentable(page, BOTH_THEMES);
  await button(page, 'Try again').click();
  await expect(runStatus(page)).toHaveText(/^Done/, { timeout: 90_000 });
  await model.stop();
});
