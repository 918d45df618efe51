import type { Locator, Page } from '@playwright/test';
import { limitedClaude } from '../support/limited-claude';
import { bash, claimDone, type Move, startModel } from '../support/model';
import { BROKEN_SUM } from '../support/world';
import { expect, expectPresentable, test } from './fixtures';
import {
  button,
  chooseCommandAgent,
  dropRow,
  FIX_SUM,
  liftRow,
  openTab,
  region,
  release,
  runStatus,
  runTask,
  screenOf,
} from './steps';

const card = (page: Page, name: string) => page.getByRole('article', { name });
const progress = (page: Page) => page.getByRole('list', { name: 'Progress' });
const link = (role: Locator, at: number) => role.getByRole('listitem').nth(at);
const agentOf = (role: Locator, at: number) => link(role, at).getByLabel('Agent', { exact: true });
const order = (role: Locator) => role.getByRole('listitem').evaluateAll((links) => links.map((each) => each.ariaLabel));

async function enter(field: Locator, text: string) {
  await field.fill(text);
  await field.press('Enter');
}

const FLOW = {
  '.ralph-flow/audit/ralphflow.yaml': `name: audit
loops:
  audit-loop:
    order: 1
    prompt: prompt.md
    tracker: tracker.md
    items: once
    stages:
      - { name: look, role: auditor }
      - { name: mend, role: developer, check: tests }
`,
  '.ralph-flow/audit/prompt.md': 'Audit it.\n',
};

test('chains are built and reordered in Settings, shown before a run, and followed by it', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld({ ...BROKEN_SUM, ...FLOW });
  limitedClaude(world)(3600);
  const app = await start(world, { folder: world.project });
  const { page } = app;
  await app.resize(1024, 680);
  await openTab(page, 'Settings');

  const adding = page.getByRole('form', { name: 'New command agent' });
  await adding.getByLabel('Name').fill('my helper');
  await expect(adding).toContainText('Letters, digits');
  await adding.getByLabel('Name').fill('helper');
  await enter(adding.getByLabel('Its command'), world.agent(`${FIX_SUM}; finish`));
  await button(page, 'Delete helper').click();
  await button(page, 'Undo').click();

  const developer = region(page, 'Developer');
  await developer.getByRole('button', { name: 'Choose its own' }).click();
  await agentOf(developer, 0).selectOption('helper');
  for (const [at, agent] of ['CCS', 'Claude Code'].entries()) {
    await developer.getByRole('button', { name: 'Add a fallback' }).click();
    await agentOf(developer, at + 1).selectOption(agent);
  }
  await enter(link(developer, 1).getByLabel('Profile'), 'work');
  await enter(link(developer, 2).getByLabel('Model'), 'opus');
  await expect.poll(() => order(developer)).toEqual(['helper', 'CCS (work)', 'Claude Code (opus)']);
  await expect(link(developer, 2)).toContainText('Ready');

  await button(page, 'Move Claude Code (opus)').hover();
  await page.mouse.down();
  const top = await button(page, 'Move helper').boundingBox();
  await page.mouse.move(top.x + 10, top.y + 10, { steps: 5 });
  await expect(developer).toContainText('Moving Claude Code (opus), place 1 of 3.');
  await dropRow(page);
  await expect.poll(() => order(developer)).toEqual(['Claude Code (opus)', 'helper', 'CCS (work)']);

  await enter(page.getByLabel('For a whole run'), 'lots');
  await expect(region(page, 'Budgets')).toContainText('Write an amount');
  await enter(page.getByLabel('For a whole run'), '7,50');
  await expect(page.getByLabel('For a whole run')).toHaveValue('$7.50');
  await expect(region(page, 'Auditor')).toContainText('In audit');

  await page.reload();
  await liftRow(button(page, 'Move CCS (work)'));
  await expect(developer).toContainText('Moving CCS (work), place 3 of 3.');
  await page.keyboard.press('ArrowUp');
  await expect(developer).toContainText('Moving CCS (work), place 2 of 3.');
  await page.keyboard.press('Space');
  await expect.poll(() => order(developer)).toEqual(['Claude Code (opus)', 'CCS (work)', 'helper']);
  await expect(button(page, 'Move CCS (work)')).toBeFocused();
  await expect(link(developer, 0)).toContainText('Ready');
  await expectPresentable(page);
  await button(page, 'Remove CCS (work)').click();

  await openTab(page, 'audit');
  await button(page, 'Run all').click();
  await expect(page.getByRole('dialog')).toContainText(
    'As auditor: Claude CodeAs developer: Claude Code (opus) then helper',
  );
  await expectPresentable(page);
  await button(page, 'Cancel').click();

  await openTab(page, 'Flows');
  await expect(region(page, 'What will run')).toContainText('Claude Code (opus) then helper');
  await expect(region(page, 'What will run')).toContainText('$7.50 for the runhelper reports no cost');
  await runTask(page);
  await expect(runStatus(page)).toHaveText('Done and verified');
  await expect(region(page, 'Terminal of agent-1')).toContainText('helperFallback');
  await expect(progress(page)).toContainText('Cost unknown');
  expect(world.note('launches')).toBe('launch\n');
  await expectPresentable(page);
});

test('a limit counts down, goes on in the tray and across sleep, and its end is notified', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld(BROKEN_SUM);
  const liftIn = limitedClaude(world);
  liftIn(3000);
  const app = await start(world, { folder: world.project });
  const { page, desktop } = app;
  await app.resize(1024, 680);
  expect(await desktop.isKeptAwake()).toBe(false);
  await runTask(page);

  const countdown = region(page, 'Terminal of agent-1').getByRole('timer');
  await expect(countdown).toHaveText(/^Waiting for limit, \d\d:\d\d left$/);
  await expect(countdown).not.toHaveText(await countdown.innerText());
  expect(await desktop.isKeptAwake()).toBe(true);
  await expectPresentable(page);
  liftIn(7000);
  await card(page, 'Waiting for a limit').getByRole('button', { name: 'Try now' }).click();
  await expect(card(page, 'Waiting for a limit')).toContainText(/1:5\d:\d\d left/);

  await button(page, 'Back to my project').click();
  await desktop.closeWindow('Keep Going in the Tray');
  await expect.poll(desktop.whereabouts).toEqual({ window: false, tray: true });
  await desktop.chooseInTray('Show Ralph Studio');
  await expect(countdown).toBeVisible();
  await expect.poll(desktop.whereabouts).toEqual({ window: true, tray: false });

  await desktop.closeWindow('Keep Going in the Tray');
  await expect.poll(desktop.whereabouts).toEqual({ window: false, tray: true });
  liftIn(-1);
  await desktop.sleepFor(7200_000);
  await expect
    .poll(desktop.notifications)
    .toEqual(['Done and verified: Make add() add (my project) | 1 of 1 task finished. Cost unknown.']);
  await expect.poll(desktop.isKeptAwake).toBe(false);
  await desktop.clickNotification();
  await expect.poll(desktop.whereabouts).toEqual({ window: true, tray: false });
  await expect(runStatus(page)).toHaveText('Done and verified');
});

test('a refused key and a used-up budget each lead to their remedy', async ({ makeWorld, start }) => {
  const world = makeWorld(BROKEN_SUM);
  let moves: Move[] | undefined = [{ status: 401 }];
  const model = await startModel((turn) => moves ?? [bash(FIX_SUM), claimDone(turn, 'Mended')]);
  try {
    const app = await start(world, { folder: world.project, env: { ANTHROPIC_BASE_URL: model.url } });
    const { page } = app;
    await app.resize(1024, 680);
    await openTab(page, 'Settings');
    await enter(page.getByLabel('For a whole run'), '$0.03');
    await page.getByRole('radio', { name: 'Anything, without asking' }).check();
    await openTab(page, 'Flows');
    await expect(region(page, 'What will run')).toContainText('Full permissions');
    await runTask(page);

    const signIn = card(page, 'An agent needs you to sign in');
    await expect(signIn.getByRole('button', { name: 'Sign in' })).toBeVisible();
    await expect(signIn).not.toContainText('claude auth login');
    await signIn.getByRole('button', { name: 'Sign in' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Details' }).click();
    await expect(page.getByRole('dialog').getByRole('code')).toHaveText('claude auth login');
    await button(page, 'Cancel').click();
    await expectPresentable(page);
    moves = Array(200).fill(bash('true'));
    await button(page, 'Try again').click();

    await expect(card(page, 'The budget is used up')).toContainText(/spent \$0\.0\d of its \$0\.03/);
    await expect(progress(page)).toContainText(/\$0\.0[3-9] of \$0\.03/);
    await expect(button(page, 'Resume')).toBeHidden();
    await expectPresentable(page);
    await button(page, 'Back to my project').click();
    await openTab(page, 'Needs you 1');
    await region(page, 'Run list').getByRole('button').first().click();
    await button(page, 'Stop here').click();
    await expect(runStatus(page)).toHaveText('Stopped');
    await expect(region(page, 'Needs you')).toBeHidden();
    await button(page, 'Resume').click();

    moves = undefined;
    await page.getByLabel('How much more').fill('2');
    await button(page, 'Allow $2 more').click();
    await expect(runStatus(page)).toHaveText('Done and verified');
    await expect(progress(page)).toContainText(/of \$2\.0\d/);
  } finally {
    await model.stop();
  }
});

test('a repeated failure and a weakened check are asked about, with a notification unless the run is in view', {
  tag: '@full',
}, async ({ makeWorld, start }) => {
  const world = makeWorld(BROKEN_SUM);
  const app = await start(world, { folder: world.project });
  const { page, desktop } = app;
  await app.resize(1024, 680);
  const cheat = `echo "at work"; await_note go; sed -i '1i process.exit(0)' test.js`;
  await chooseCommandAgent(
    page,
    world.agent(`case $RALPH_VISIT in 4) ${cheat};; 6) git checkout -q test.js; ${FIX_SUM};; esac; finish`),
  );
  // A display without a window manager gives no window the focus.
  await app.electron.evaluate(({ BrowserWindow }) => {
    BrowserWindow.getAllWindows()[0].isFocused = () => true;
  });
  await runTask(page);

  await expect(runStatus(page)).toHaveText('Needs you');
  await expect(card(page, 'No progress')).toContainText('add(2, 3) should be 5');
  await expect.poll(desktop.isKeptAwake).toBe(false);
  await expectPresentable(page);
  await button(page, 'Go on').click();
  await expect(screenOf(page)).toContainText('at work');

  await button(page, 'Back to my project').click();
  await openTab(page, 'Runs');
  release(world);
  await expect(region(page, 'Run list')).toContainText('Needs you');
  await expect.poll(desktop.isKeptAwake).toBe(false);
  await desktop.clickNotification();
  await card(page, 'The tests do not agree with the work')
    .getByRole('button', { name: 'See it before and after' })
    .click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.locator('[data-kind="added"]')).toHaveText('+process.exit(0)');
  expect(world.note('prompt-task-5')).toContain('the tests as they were do not hold');
  await expectPresentable(page);
  await dialog.getByRole('button', { name: 'Send it back' }).click();
  await expect(runStatus(page)).toHaveText('Done and verified');
  expect(await desktop.notifications()).toEqual([
    'Needs you: Make add() add (my project) | The tests do not agree with the work.',
  ]);
});
