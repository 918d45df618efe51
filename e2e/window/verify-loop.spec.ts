import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { journalOf } from '../support/cli';
import { LINEAR_KEY, startLinear } from '../support/linear';
import { NPM_SUM } from '../support/world';
import { expect, expectPresentable, test } from './fixtures';
import { button, chooseCommandAgent, FIX_SUM, openTab, region, runStatus, taskBox } from './steps';

test('a task gets its skills, context and options, is previewed, and runs with them', async ({ makeWorld, start }) => {
  const world = makeWorld({
    ...NPM_SUM,
    '.claude/skills/money/SKILL.md': '---\nkeywords: [basket]\n---\nCount in cents.',
    'docs/totals.md': 'Totals add up.',
    'logo.png': 'PNG\0',
  });
  const linear = await startLinear();
  const app = await start(world, { folder: world.project, env: { LINEAR_API_URL: linear.url } });
  const { page } = app;
  const dialog = page.getByRole('dialog');
  await app.resize(1024, 680);
  await chooseCommandAgent(page, world.agent(`${FIX_SUM}; finish "Passed $RALPH_STAGE"`));

  const skills = region(page, 'What will run').getByRole('listitem');
  await expect(skills).toHaveCount(5);
  for (const [typed, budget] of [
    ['5', '$5.00'],
    ['', '$2.00'],
  ]) {
    await openTab(page, 'Settings');
    await page.getByLabel('For one try').fill(typed);
    await openTab(page, 'Flows');
    await expect(region(page, 'What will run')).toContainText(`Up to ${budget} a try`);
  }
  await taskBox(page).fill('Fix the basket page');
  await expect(skills).toContainText(['tdd', 'brief-design', 'money (yours)']);

  await button(page, 'Options').click();
  await page.getByLabel('Linear issue or project').fill('ENG-12');
  await page.getByLabel('Budget for each try').fill('lots');
  await expect(dialog).toContainText('Give an amount');
  await button(page, 'Done').click();
  await expect(button(page, 'Run')).toBeDisabled();
  await button(page, 'Options').click();
  await page.getByLabel('Budget for each try').fill('0.75');
  await button(page, 'Done').click();
  await button(page, 'Run').click();
  await expect(page.getByRole('alert')).toContainText('Linear needs a personal API key');

  await button(page, 'Options').click();
  await page.getByLabel('Linear API key').fill('lin_api_old');
  await page.keyboard.press('Enter');
  await expect(dialog).toContainText('only until you quit');
  // The test's environment has no keychain. Electron's fixed password stands in for one.
  await app.electron.evaluate(({ safeStorage }) => safeStorage.setUsePlainTextEncryption(true));
  await page.getByLabel('Linear API key').fill(LINEAR_KEY);
  await page.keyboard.press('Enter');
  await expect(dialog).toContainText('A key is saved');
  await app.willPick(join(world.project, 'logo.png'));
  await button(page, 'Attach a file').click();
  await expect(dialog).toContainText('logo.png is not a text file');
  await app.willPick(join(world.project, 'docs/totals.md'));
  await button(page, 'Attach a file').click();
  await expect(button(page, 'Remove docs/totals.md')).toBeVisible();
  await dialog.getByRole('button', { name: 'Open file' }).click();
  await expect.poll(app.desktop.givenFiles).toEqual([`opened ${join(world.project, 'docs/totals.md')}`]);
  await page.getByLabel('Review before it lands').check();
  await page.getByLabel('Keep the conversation').uncheck();
  await page.getByLabel('Show every detail').check();
  await expectPresentable(page);
  await button(page, 'Done').click();
  await expectPresentable(page);

  await button(page, 'Show the prompt').click();
  await expect(dialog).toContainText(/Totals add up\..*Totals are wrong.*Count in cents\./s);
  await expectPresentable(page);
  await button(page, 'Close').click();

  await button(page, 'Run').click();
  await expect(runStatus(page)).toContainText(/verified/i);
  expect(world.turns()).toHaveLength(2);
  expect(world.note('prompt-task-1')).toMatch(/self-review.*Totals are wrong/s);
  const [{ spec, settings }] = journalOf(world);
  expect([settings.turnBudgetUsd, spec.flow.loops[0].stages[0].resume]).toEqual([0.75, false]);
  await page.getByRole('tab', { name: 'Activity' }).click();
  await expect(page.getByLabel('Details').filter({ hasText: 'Passed self-review' })).toBeVisible();
  expect(() => execFileSync('grep', ['-rq', LINEAR_KEY, world.dir])).toThrow();

  await button(page, 'New run').click();
  await expect(region(page, 'What will run')).toContainText('Up to $0.75 a try');
  await expect(region(page, 'What will run')).not.toContainText('ENG-12');
  await button(page, 'Options').click();
  await button(page, 'Forget').click();
  await expect(dialog).toContainText('Make a personal API key');
  expect(JSON.parse(readFileSync(join(world.data, 'secrets.json'), 'utf8'))).toEqual({ version: 1 });
  await linear.stop();
});
