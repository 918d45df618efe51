import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { bash, claimDone, startModel } from '../support/model';
import { restore } from '../support/stored';
import { NPM_SUM, type World } from '../support/world';
import { expect, expectPresentable, test } from './fixtures';
import { button, chooseCommandAgent, FIX_SUM, openTab, region, release, runStatus, runTask, screenOf } from './steps';

const delivery = (page: Page) => page.getByRole('combobox', { name: 'Where the work goes' });
const option = (page: Page, name: RegExp) => page.getByRole('radio', { name });
const has = (world: World, file: string) => existsSync(join(world.project, file));
const branches = (world: World) => world.git('branch', '--format=%(refname:short)').split('\n');

/** An agent that runs the shell text that its task was started with. */
async function scriptedTasks(page: Page, world: World) {
  await chooseCommandAgent(page, world.agent('. "$NOTES/script"; finish'));
  return async (title: string, script: string) => {
    world.write({ script }, world.notes);
    await runTask(page, title);
  };
}

async function pick(page: Page, name: RegExp) {
  await option(page, name).check();
  await button(page, 'Go on').click();
}

test('Claude Code finishes a task with a real dependency while the person edits, stages, commits and amends', async ({
  makeWorld,
  start,
}) => {
  const manifest = { name: 'sum', scripts: { test: 'node test.js' }, dependencies: { plus: 'file:vendor/plus' } };
  const world = makeWorld({
    ...NPM_SUM,
    '.gitignore': 'node_modules\n',
    'package.json': JSON.stringify(manifest),
    'vendor/plus/package.json': JSON.stringify({ name: 'plus', version: '1.0.0' }),
    'vendor/plus/index.js': 'module.exports = (a, b) => a + b;\n',
    'wait.sh': '#!/bin/sh\ntouch "$NOTES/working"; while [ ! -e "$NOTES/go" ]; do sleep 0.05; done\n',
  });
  world.env.npm_config_offline = 'true';
  execFileSync('npm', ['install', '--no-audit'], { cwd: world.project, env: world.env });
  world.git('add', '-A');
  world.git('commit', '-qm', 'Lock');
  world.write({ 'README.md': 'Edited before the run\n' });
  const model = await startModel((turn) => [
    bash(`echo "exports.add = require('plus');" > sum.js && ./wait.sh`),
    claimDone(turn, 'Add with plus'),
  ]);
  try {
    const { page } = await start(world, { folder: world.project, env: { ANTHROPIC_BASE_URL: model.url } });
    await openTab(page, 'Settings');
    await option(page, /^Anything, without asking/).check();
    await openTab(page, 'Flows');
    await expect(region(page, 'What will run').getByTitle(/^npm (ci|install)/)).toHaveText('Installing packages');
    await runTask(page);
    await expect.poll(() => existsSync(join(world.notes, 'working')), { timeout: 60_000 }).toBe(true);
    expect(world.read('sum.js')).toBe(NPM_SUM['sum.js']);
    await page.getByRole('tab', { name: 'Changes' }).click();
    await expect(region(page, 'Changes')).toContainText("require('plus')");

    world.write({ 'mine.txt': 'first\n' });
    world.git('add', 'mine.txt');
    world.git('commit', '-qm', 'Mine');
    world.write({ 'mine.txt': 'amended\n' });
    world.git('commit', '-q', '--amend', '-m', 'Mine, amended', 'mine.txt');
    world.write({ 'staged.txt': 'staged\n' });
    world.git('add', 'staged.txt');
    world.write({ 'staged.txt': 'staged, then edited\n', 'README.md': 'Edited during it\n', 'new.txt': 'new\n' });
    const mine = () => [
      ...['mine.txt', 'staged.txt', 'README.md', 'new.txt'].map((file) => world.read(file)),
      ...[['status', '--porcelain'], ['diff'], ['diff', '--cached'], ['stash', 'list']].map((how) => world.git(...how)),
    ];
    const [before, amended] = [mine(), world.git('rev-parse', 'HEAD')];
    release(world);

    await expect(runStatus(page)).toHaveText('Done and verified', { timeout: 60_000 });
    await expect(region(page, 'What landed')).toContainText('1 change in your project');
    expect(mine()).toEqual(before);
    expect(world.git('rev-parse', 'HEAD^')).toBe(amended);
    expect(world.git('show', '--name-only', '--format=', 'HEAD')).toBe('sum.js');
    expect(world.read('sum.js')).toBe("exports.add = require('plus');\n");
    expect(branches(world)).toEqual(['main']);
  } finally {
    await model.stop();
  }
});

test('work is kept apart, discarded or added, and each question about files is settled by mouse', {
  tag: '@full',
}, async ({ makeWorld, start }) => {
  const world = makeWorld({ ...NPM_SUM, '.gitignore': '*.local\n', 'settings.local': 'mine\n' });
  const { page, resize } = await start(world, { folder: world.project });
  const card = region(page, 'Needs you');
  await resize(1024, 680);
  const run = await scriptedTasks(page, world);

  await delivery(page).selectOption('Keep it apart until I have looked');
  await run('Unwanted', FIX_SUM);
  await expect(region(page, 'Kept apart')).toContainText('not in your project yet');
  await expect(region(page, 'Kept apart').getByTitle(/ralph\/.*main/)).toBeVisible();
  await expect(region(page, 'What landed')).toContainText('1 change kept apart');
  await expect(region(page, 'Graph')).toContainText('Kept apart');
  await expect(button(page, 'Undo this run')).toBeHidden();
  await expectPresentable(page);
  await button(page, 'Discard').click();
  await button(page, 'Discard it').click();
  await expect(runStatus(page)).toHaveText('Discarded');
  await expect(region(page, 'What landed')).toContainText('1 change discarded');
  expect([world.read('sum.js'), branches(world)]).toEqual([NPM_SUM['sum.js'], ['main']]);

  await button(page, 'New run').click();
  await run('Wanted', `${FIX_SUM}; echo theirs > settings.local`);
  await expect(card).toContainText('settings.local the project is set to ignore it');
  await expect(card).not.toContainText('Trade-offs');
  await expect(button(page, 'Go on')).toBeDisabled();
  await expectPresentable(page);
  await pick(page, /^Leave them out/);
  await expect(region(page, 'Files left out')).toContainText('settings.local the project is set to ignore it');
  await button(page, 'New run').click();
  await expect(region(page, 'Latest runs')).toContainText(/Wanted.*Kept apart.*Unwanted.*Discarded/);
  await delivery(page).selectOption('Add each task to my project as it is finished');
  await region(page, 'Latest runs')
    .getByRole('button', { name: /^Wanted/ })
    .click();

  world.write({ 'sum.js': 'exports.add = (a, b) => b + a;\n' });
  await button(page, 'Add to my project').click();
  await expect(card).toContainText(/You and the task changed the same lines.*sum\.js/);
  await expect(card.getByRole('radio', { checked: true })).toHaveCount(0);
  await expect(button(page, 'Discard')).toBeVisible();
  await button(page, 'Review the changes (1 file)').click();
  await expect(region(page, 'Changes')).toContainText('a + b');
  await page.keyboard.press('Escape');
  await expectPresentable(page);
  await pick(page, /^Use the task's lines/);
  await expect(region(page, 'What landed')).toContainText('1 change in your project');
  expect(world.git('show', 'HEAD:sum.js')).toContain('a + b');
  expect(world.read('sum.js.mine')).toContain('b + a');
  await page.getByRole('tab', { name: 'Task' }).click();
  await button(page, 'Put them in my folder').click();
  await expect(page.getByText('They are in your folder')).toBeVisible();
  expect([world.read('settings.local'), world.read('settings.local.mine')]).toEqual(['theirs\n', 'mine\n']);

  await button(page, 'New run').click();
  await run('Retitle', 'echo "at work"; await_note go; echo "Try $RALPH_VISIT" > README.md');
  await expect(screenOf(page)).toContainText('at work');
  world.write({ 'README.md': 'My title\n' });
  release(world);
  await option(page, /^Keep my lines/).check();
  await button(page, 'Send it back to the agent').click();
  await expect(region(page, 'Terminal of agent-1')).toContainText('try 2 · finished');
  await expect(runStatus(page)).toHaveText('Needs you');
  await expect(button(page, 'Go on')).toBeDisabled();
  expect(world.note('prompt-task-2')).toContain('Do the task without touching those');
  world.git('checkout', 'README.md');
  await button(page, 'Try again').click();
  await expect(runStatus(page)).toHaveText('Done and verified');
  expect(world.read('README.md')).toBe('Try 2\n');

  await button(page, 'New run').click();
  await run('Notes', 'echo "at work"; await_note renamed; echo notes > notes.txt');
  await expect(screenOf(page)).toContainText('at work');
  world.git('switch', '-qc', '__next__');
  world.git('branch', '-D', 'main');
  release(world, 'renamed');
  await expect(card).toContainText('The branch main, on which this run began, no longer exists.');
  await expect(button(page, 'Try again')).toBeVisible();
  await pick(page, /^Add it to __next__/);
  await expect(region(page, 'What landed')).toContainText('1 change in your project');
  expect(world.git('show', '__next__:notes.txt')).toBe('notes');
  await button(page, 'Undo this run').click();
  await expect(page.getByRole('alertdialog')).toContainText('added to your project is taken back');
});

test('a failed set-up leads to Settings, where the copies are set up, chosen, capped and cleared', {
  tag: '@full',
}, async ({ makeWorld, start }) => {
  const logs = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`day-${n}.log`, '']));
  const world = makeWorld({
    ...NPM_SUM,
    ...logs,
    '.gitignore': '.env\n*.log\n',
    '.env': 'PORT=1\n',
    '.ralph/config.yaml': 'setupCommand: echo no registry; exit 1\n',
  });
  world.write({
    '.git/hooks/pre-commit': '#!/bin/sh\necho "hook at work"; until [ -e "$NOTES/hook" ]; do sleep 0.05; done\n',
  });
  const { page, resize } = await start(world, { folder: world.project });
  const [copies, pane] = [region(page, 'Copies of the project'), region(page, 'Terminal of agent-1')];
  await resize(1024, 680);
  const run = await scriptedTasks(page, world);
  await expect(region(page, 'What will run')).toContainText('echo no registry; exit 1');
  await run('Mend', `ls -A > "$NOTES/seen"; echo "agent at work"; ${FIX_SUM}`);
  await expect(region(page, 'Needs you')).toContainText('no registry');
  await expectPresentable(page);
  await button(page, 'Change the set-up').click();
  await expect(copies).toBeFocused();
  await expect(copies.getByLabel('Set-up command')).toBeInViewport();

  const setUp = 'echo installing; until [ -e "$NOTES/go" ]; do sleep 0.05; done';
  await copies.getByLabel('Set-up command').fill(setUp);
  await page.keyboard.press('Enter');
  expect(await copies.getByRole('checkbox').count()).toBeLessThan(30);
  await expectPresentable(page);
  const config = () => world.read('.ralph/config.yaml');
  const [env, log] = [copies.getByLabel('.env', { exact: true }), copies.getByLabel('day-299.log')];
  await env.uncheck();
  await expect.poll(config).toContain('copyFiles');
  await env.check();
  await expect.poll(config).not.toContain('copyFiles');
  await copies.getByLabel('Find a file').fill('299');
  await log.check();
  await expect.poll(config).toMatch(/copyFiles:.*\.env.*day-299\.log/s);

  await openTab(page, 'Needs you 1');
  await region(page, 'Run list').getByRole('button').first().click();
  await button(page, 'Try again').click();
  await expect(screenOf(page)).toContainText('installing');
  await expect(pane).toContainText(/Your set-up.*running/);
  await expect(region(page, 'Graph')).toContainText('Setting up');
  release(world);
  await expect(screenOf(page)).toContainText('hook at work');
  await expect(pane).toContainText('Saving');
  release(world, 'hook');
  await expect(runStatus(page)).toHaveText('Done and verified');
  await expect(screenOf(page)).toContainText('agent at work');
  await expect(region(page, 'Timeline').getByRole('button', { name: /^Saving: Finished/ })).toHaveCount(1);
  expect(world.note('seen').match(/^(\.env|.*\.log)$/gm)).toEqual(['.env', 'day-299.log']);
  await button(page, 'Replay').click();
  await page.keyboard.press('/');
  await page.keyboard.type('hook at work');
  await expect(page.getByRole('dialog')).toContainText('try 1 · Saving');
  await page.keyboard.press('Escape');

  await button(page, 'Back to my project').click();
  await openTab(page, 'Settings');
  // The agent's, and the clean one for the checks.
  await expect(region(page, 'Kept copies')).toContainText(/2 of this project, \d+ kB/);
  await copies.getByLabel('Most room for kept copies').fill('2.5');
  await page.keyboard.press('Enter');
  await expect(copies.getByLabel('Most room for kept copies')).toHaveValue('2.5 GB');
  await button(page, 'Clear').click();
  await expect(region(page, 'Kept copies')).toContainText('None of this project');

  await copies.getByLabel('Set-up command').fill('exit 1');
  await page.keyboard.press('Enter');
  await expect.poll(config).toContain('exit 1');
  await openTab(page, 'Flows');
  await run('Notes', 'echo notes > notes.txt');
  await button(page, 'Work in my folder…').click();
  await button(page, 'Work there').click();
  await expect(region(page, 'What landed')).toContainText('The work is in your folder itself.');
  expect(world.git('status', '--porcelain', 'notes.txt')).toBe('?? notes.txt');
});

test('a folder with no repository has changes and undo, or is worked in itself', async ({ makeWorld, start }) => {
  const world = makeWorld(NPM_SUM, { git: false });
  const { page, resize } = await start(world, { folder: world.project });
  await resize(1024, 680);
  const run = await scriptedTasks(page, world);
  await openTab(page, 'Settings');
  await option(page, /^Keep it apart/).check();
  await openTab(page, 'Flows');
  await expect(delivery(page)).toHaveValue('branch');
  await run('Mend', FIX_SUM);
  await expect(region(page, 'Kept apart')).not.toContainText('branch');
  await button(page, 'Add to my project').click();
  await expect(region(page, 'What landed')).toContainText('1 change in your folder');
  expect([world.read('sum.js'), has(world, '.git')]).toEqual(['exports.add = (a, b) => a + b;\n', false]);
  await expect(region(page, 'What landed')).not.toContainText(/commit|branch/i);
  await expect(region(page, 'Graph')).toContainText('SaveIn your folder');
  await expectPresentable(page);
  await button(page, 'Undo this run').click();
  await button(page, 'Undo').click();
  await expect(runStatus(page)).toHaveText('Undone');
  expect(world.read('sum.js')).toBe(NPM_SUM['sum.js']);

  await button(page, 'New run').click();
  await delivery(page).selectOption('Work in my folder itself; no history is kept');
  await run('Mend', `pwd > "$NOTES/where"; ${FIX_SUM}`);
  await expect(runStatus(page)).toHaveText('Done and verified');
  expect(world.note('where').trim()).toBe(world.project);
  await expect(button(page, 'Undo this run')).toBeHidden();
});

for (const [scenario, shown] of [
  [
    'loop-finished-beside-edit',
    /1 change in your project.*Left out of the history.*never saved there for you.*Undo this run/,
  ],
  ['loop-stopped', /Nothing was added.*Left out of the history.*half\.txt/],
] as const) {
  test(`the run "${scenario}" of the last release shows what it left in the folder`, async ({ makeWorld, start }) => {
    const world = makeWorld({}, { git: false });
    restore('a865aec', scenario, world);
    const { page } = await start(world, { folder: world.project });
    await region(page, 'Latest runs').locator('.run-row').click();
    await button(page, 'Terminals').click();
    await expect(page.getByRole('tabpanel')).toContainText(shown);
  });
}
