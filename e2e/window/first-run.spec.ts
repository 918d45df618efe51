import { dirname } from 'node:path';
import { bash, claimDone, startModel, wrongThenRight } from '../support/model';
import { agentsBin, NPM_SUM } from '../support/world';
import { BOTH_THEMES, expect, expectPresentable, test } from './fixtures';
import { expectPlainWords } from './plain-words';
import { button, openTab, region, runStatus, runTask, screenOf } from './steps';

test('one click runs the sample: wrong once, then right, then undone', async ({ makeWorld, start }) => {
  const world = makeWorld();
  const app = await start(world, { env: { PATH: '/usr/bin:/bin' } });
  const { page } = app;
  await app.resize(1024, 680);
  await expect(region(page, 'The sample')).toContainText('Scripted agent');
  await button(page, 'Try the sample').click();

  await expect(runStatus(page)).toHaveText('Done and verified');
  await expect(screenOf(page)).toContainText('That covers all three rules.');
  await expect(region(page, 'Graph')).toContainText('sent back once');
  await expect(region(page, 'Graph').getByRole('img', { name: 'Minimap' })).toBeVisible();
  await expect(region(page, 'Evidence')).toContainText('Passed');
  await expect(region(page, 'Timeline').getByRole('button')).toHaveCount(6);
  await expectPlainWords(page);
  await expectPresentable(page, BOTH_THEMES);

  await region(page, 'Check terminal').getByRole('button', { name: 'Earlier terminal' }).click();
  await expect(region(page, 'Check terminal')).toContainText('try 1 · failed');
  await button(page, 'Show the prompt and details').click();
  await expect(region(page, 'Prompt')).toContainText('2000 is a leap year');
  await page.keyboard.press('Escape');

  await region(page, 'What landed').getByRole('button', { name: 'Apply the century rules' }).click();
  await expect(region(page, 'Changes')).toContainText('year % 400 === 0');
  await expect(region(page, 'Changes').locator('.code-editor')).toHaveCSS('opacity', '1');
  await expectPresentable(page, BOTH_THEMES);
  await page.keyboard.press('Escape');

  await button(page, 'Undo this run').click();
  await expectPresentable(page, BOTH_THEMES);
  await button(page, 'Undo').click();
  await expect(runStatus(page)).toHaveText('Undone');

  await app.willPick(world.project);
  await button(page, 'Open your own project').click();
  await expect(page.getByRole('navigation')).toContainText('my project');
});

test('Claude Code claims success on a wrong fix, receives the failure, mends it and finishes', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld(NPM_SUM);
  const model = await startModel(wrongThenRight);
  try {
    const { page } = await start(world, { folder: world.project, env: { ANTHROPIC_BASE_URL: model.url } });
    await expect(region(page, 'What will run').getByTitle(/npm (run )?test/)).toHaveText('Tests');
    await expectPlainWords(page);
    await runTask(page);

    await expect(runStatus(page)).toHaveText('Done and verified', { timeout: 90_000 });
    await expect(screenOf(page)).toContainText('The test wants a sum.');
    await expect(screenOf(page)).toContainText('+ exports.add = (a, b) => a + b;');
    await expect(page.getByRole('list', { name: 'Progress' })).toContainText(/\$0\.\d+.*tokens/);
    expect(model.prompts.map((prompt) => prompt.includes('add(2, 3) should be 5'))).toEqual([false, true]);
    expect(world.git('show', 'HEAD:sum.js')).toContain('a + b');

    await page.getByRole('tab', { name: 'Activity' }).click();
    await button(page, 'Tests failed, trying again (2 of 10)').click();
    await expect(region(page, 'Details')).toContainText('add(2, 3) should be 5');
    await page.getByRole('tab', { name: 'Task' }).click();
    await expect(region(page, 'Reflection')).toContainText('add() now adds');
    await expect(region(page, 'Tools used')).toContainText('2 read');

    await button(page, 'Back to my project').click();
    await openTab(page, 'Runs');
    await expect(region(page, 'Run list')).toContainText(/Make add\(\) add.*Done and verified/);
  } finally {
    await model.stop();
  }
});

test('an app started from the Dock finds an agent that only the login shell knows', async ({ makeWorld, start }) => {
  const world = makeWorld(NPM_SUM);
  const profile = `export PATH="${agentsBin}:${dirname(process.execPath)}:$PATH"\n`;
  world.write({ '.bash_profile': profile }, world.env.HOME);
  const model = await startModel(wrongThenRight);
  try {
    const env = { PATH: '/usr/bin:/bin', SHELL: '/bin/bash', CLAUDECODE: '1', ANTHROPIC_BASE_URL: model.url };
    const app = await start(world, { env });
    const { page } = app;
    await expect(page.getByRole('listitem').filter({ hasText: 'Claude Code' })).toContainText('Ready');
    await app.willPick(world.project);
    await button(page, 'Open a folder').click();
    await runTask(page);
    await expect(runStatus(page)).toHaveText('Done and verified', { timeout: 90_000 });
  } finally {
    await model.stop();
  }
});

test('a tool that Claude Code may not use becomes a question, and Allow lets it through', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld({
    ...NPM_SUM,
    'mend.js': "require('fs').writeFileSync('sum.js', 'exports.add = (a, b) => a + b;');",
  });
  const model = await startModel((turn) => [
    bash('node mend.js'),
    turn.prompt.includes('Allowed now') ? claimDone(turn, 'Mended') : { say: 'I was not allowed to.' },
  ]);
  try {
    const { page } = await start(world, { folder: world.project, env: { ANTHROPIC_BASE_URL: model.url } });
    await runTask(page);
    await expect(region(page, 'Needs you')).toContainText('node mend.js');
    expect(world.read('sum.js')).toBe(NPM_SUM['sum.js']);
    await button(page, 'Allow').click();
    await expect(runStatus(page)).toHaveText('Done and verified');
  } finally {
    await model.stop();
  }
});
