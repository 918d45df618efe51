import { run } from '../support/cli';
import { openWebhook } from '../support/webhook';
import { expect, expectPresentable, test } from './fixtures';
import { expectPlainWords } from './plain-words';
import { button, chooseCommandAgent, openTab, region, release, runStatus, taskBox } from './steps';

test('schedules are saved beside Run, go on in the tray, and tell the webhook', { tag: '@full' }, async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld({
    Makefile: 'test:\n\t@true\n',
    'tasks.md': '# Backlog\n\n- [ ] 01: Show prices with tax\n',
  });
  const { page, electron, desktop } = await start(world, { folder: world.project });
  const hook = await openWebhook([404]);
  const look = async () => {
    await expectPlainWords(page);
    await expectPresentable(page);
  };
  try {
    await chooseCommandAgent(page, world.agent('await_note go; touch "made-$RALPH_ITEM"; finish'));
    await openTab(page, 'Settings');
    await page.getByLabel('Daily budget').fill('10');
    await page.getByLabel('Webhook address').fill(`${hook.url}/services/hidden`);
    await page.getByLabel('Webhook address').press('Enter');
    await expect(button(page, 'Forget the address')).toBeVisible();
    await button(page, 'Send a test').click();
    await expect(region(page, 'Webhook').getByRole('alert')).toContainText('refused the message (404)');
    await look();
    await openTab(page, 'Schedules');
    await expect(page.getByText('No schedules yet')).toBeVisible();

    await button(page, 'Say what should be done').click();
    await taskBox(page).fill('Update the dependencies, and mend what that breaks');
    await look();
    await button(page, 'Schedule…').click();
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Name').fill('Weekly upkeep');
    await dialog.getByLabel('When', { exact: true }).selectOption('Custom');
    await dialog.getByLabel('Cron expression').fill('0 0 30 2 *');
    await expect(dialog).toContainText('That time never comes.');
    await dialog.getByLabel('When', { exact: true }).selectOption('Every week');
    await dialog.getByLabel('Time', { exact: true }).fill('06:30');
    await dialog.getByLabel('Budget for each run').fill('11');
    await expect(dialog).toContainText('above the daily budget of $10');
    await dialog.getByLabel('Budget for each run').fill('4');
    await dialog.getByLabel('Use other agents').check();
    await look();
    await button(page, 'Save the schedule').click();
    const weekly = page.getByRole('article', { name: 'Weekly upkeep' });
    await expect(weekly).toContainText('Every Monday at 06:30');

    await weekly.getByRole('button', { name: 'Delete' }).click();
    await expect(weekly).toBeHidden();
    await button(page, 'Undo').click();
    await weekly.getByRole('button', { name: 'Edit' }).click();
    await dialog.getByLabel('Day', { exact: true }).selectOption('Friday');
    await button(page, 'Save the schedule').click();
    await expect(weekly).toContainText('Every Friday at 06:30');

    await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
    await expect.poll(desktop.whereabouts).toEqual({ window: false, tray: true });
    expect(await desktop.notifications()).toEqual(['Ralph Studio is in the tray | Your schedules go on running.']);
    await desktop.sleepFor(21 * 24 * 60 * 60_000);
    release(world);
    await expect.poll(() => hook.posts.at(-1).body.text).toContain('Done and verified: Update the dependencies');
    await desktop.chooseInTray('Show Ralph Studio');
    await expect(runStatus(page)).toHaveText('Done and verified');
    await expect(page.getByTitle('A schedule began this run')).toBeVisible();
    await look();

    await button(page, 'New run').click();
    await page.getByRole('radio', { name: /^A task file/ }).check();
    await page.getByRole('button', { name: /^tasks\.md/ }).click();
    await expect(button(page, 'Schedule…')).toBeVisible();
    await look();
    await button(page, 'Schedule…').click();
    await dialog.getByLabel('When', { exact: true }).selectOption('When there are new issues');
    await button(page, 'Save the schedule').click();
    await expect(page.getByRole('article', { name: 'The tasks of tasks.md' })).toContainText('Done and verified');
    await weekly.getByRole('button', { name: 'Pause' }).click();
    await expect(weekly).toContainText('Paused');
    await look();
    await openTab(page, 'Runs');
    await expect(page.getByRole('main').getByText('Scheduled', { exact: true })).toHaveCount(2);
    expect(world.turns()).toEqual(['task', '01']);

    await openTab(page, 'Flows');
    await page.getByRole('radio', { name: 'Plan, build and review' }).check();
    await page.getByRole('textbox', { name: 'PROMPT.md' }).fill('Keep the docs in step with the code');
    await button(page, 'Schedule…').click();
    await button(page, 'Save the schedule').click();
    await expect(page.getByRole('article', { name: 'PROMPT.md' })).toContainText('Every day at 09:00');

    await run(world, ['init', '-t', 'tdd-implementation', '-n', 'tests-first']);
    await openTab(page, 'tests-first');
    await button(page, 'Schedule…').click();
    await expect(dialog.getByLabel('Commands')).toContainText('make test');
    await look();
    await button(page, 'Save the schedule').click();
    await expect(page.getByRole('article', { name: 'The flow tests-first' })).toBeVisible();

    const question = await electron.evaluate(
      ({ app, dialog }) =>
        new Promise((resolve) => {
          dialog.showMessageBox = async (_window, { detail, cancelId }) => {
            resolve(detail);
            return { response: cancelId };
          };
          app.quit();
        }),
    );
    expect(question).toContain('schedules will not run');
  } finally {
    hook.close();
  }
});
