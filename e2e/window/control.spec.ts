import { isAlive } from '../support/cli';
import { BROKEN_SUM } from '../support/world';
import { expect, expectPresentable, test } from './fixtures';
import {
  button,
  chooseCommandAgent,
  chooseFromMenu,
  FIX_SUM,
  openTab,
  region,
  release,
  runStatus,
  runTask,
  screenOf,
} from './steps';

const WAITS_THEN_FIXES = `echo "at work"; await_note go; echo "let go"; ${FIX_SUM}; finish`;

test('a run is stopped, resumed, paused and resumed to its end', async ({ makeWorld, start }) => {
  const world = makeWorld(BROKEN_SUM);
  const { page } = await start(world, { folder: world.project });
  await chooseCommandAgent(page, world.agent(`echo $$ > "$NOTES/pid"; ${WAITS_THEN_FIXES}`));
  await runTask(page);
  await expect(screenOf(page)).toContainText('at work');

  await button(page, 'Stop').click();
  await expect(runStatus(page)).toHaveText('Stopped');
  await expect.poll(() => isAlive(world.note('pid'))).toBe(false);

  await button(page, 'Resume').click();
  await expect.poll(() => world.turns()).toHaveLength(2);
  await button(page, 'Pause').click();
  await expect(runStatus(page)).toHaveText('Pausing');
  release(world);
  await expect(runStatus(page)).toHaveText('Paused');
  await page.getByRole('tab', { name: 'Changes' }).click();
  await expect(region(page, 'Changes')).toContainText('sum.js');
  expect(world.git('status', '--porcelain')).toBe('');

  await button(page, 'Resume').click();
  await expect(runStatus(page)).toHaveText('Done and verified');
  expect(world.turns()).toHaveLength(2);
});

test('a reload returns to the run and reattaches to its terminal', async ({ makeWorld, start }) => {
  const world = makeWorld(BROKEN_SUM);
  const { page } = await start(world, { folder: world.project });
  await chooseCommandAgent(page, world.agent(WAITS_THEN_FIXES));
  await runTask(page);
  await expect(screenOf(page)).toContainText('at work');

  await page.reload();
  await expect(runStatus(page)).toHaveText('Running');
  await expect(screenOf(page)).toContainText('at work');
  release(world);
  await expect(screenOf(page)).toHaveText(/^\s*at work\s*let go\s*$/);
  await expect(runStatus(page)).toHaveText('Done and verified');
  expect(world.turns()).toHaveLength(1);
});

test('after the app is killed, its next start offers the run for resume', async ({ makeWorld, start }) => {
  const world = makeWorld(BROKEN_SUM);
  const killed = await start(world, { folder: world.project });
  await chooseCommandAgent(killed.page, world.agent(`echo $$ > "$NOTES/pid"; ${WAITS_THEN_FIXES}`));
  await runTask(killed.page);
  await expect(screenOf(killed.page)).toContainText('at work');
  await killed.kill();
  await expect.poll(() => isAlive(world.note('pid'))).toBe(false);

  release(world);
  const { page } = await start(world);
  await expect(page.getByRole('list', { name: 'Interrupted runs' })).toContainText('Make add() add');
  await expectPresentable(page);
  await button(page, 'Resume').click();
  await expect(runStatus(page)).toHaveText('Done and verified');
  expect(world.git('rev-list', '--count', 'HEAD')).toBe('2');
});

test('closing during a run asks first, and quitting leaves the run to be resumed', async ({ makeWorld, start }) => {
  const world = makeWorld(BROKEN_SUM);
  const app = await start(world, { folder: world.project });
  await chooseCommandAgent(app.page, world.agent(WAITS_THEN_FIXES));
  await runTask(app.page);
  await expect(screenOf(app.page)).toContainText('at work');

  expect(await app.desktop.closeWindow('Cancel')).toBe('Quit while a run is going?');
  expect(await app.desktop.whereabouts()).toEqual({ window: true, tray: false });
  await expect(runStatus(app.page)).toHaveText('Running');
  await app.close();

  const { page } = await start(world);
  await button(page, 'Put away').click();
  await expect(page.getByRole('list', { name: 'Interrupted runs' })).toBeHidden();
});

test('a question waits for its answer, which reaches the agent', async ({ makeWorld, start }) => {
  const world = makeWorld(BROKEN_SUM);
  const app = await start(world, { folder: world.project });
  const { page } = app;
  await app.resize(1024, 680);
  const asks = `report '{"status":"question","question":"Plus or times?"}'`;
  await chooseCommandAgent(
    page,
    world.agent(`if grep -q "Plus, please" "$NOTES"/prompt-*; then ${FIX_SUM}; finish; else ${asks}; fi`),
  );
  await runTask(page);
  await expect(region(page, 'Needs you')).toContainText('Plus or times?');
  await page.getByLabel('Your answer').fill('Plus, please');
  await expectPresentable(page);

  await button(page, 'Back to my project').click();
  await openTab(page, 'Needs you 1');
  await expect(region(page, 'Run list')).toContainText('Make add() add');
  await expectPresentable(page);
  await region(page, 'Run list').getByRole('button').first().click();
  await expect(page.getByLabel('Your answer')).toHaveValue('Plus, please');
  await button(page, 'Answer').click();
  await expect(runStatus(page)).toHaveText('Done and verified');
});

test('a reached limit never passes the work, and offers more tries', async ({ makeWorld, start }) => {
  const world = makeWorld(BROKEN_SUM);
  const { page } = await start(world, { folder: world.project });
  await chooseCommandAgent(page, world.agent(`[ "$RALPH_VISIT" = 3 ] && ${FIX_SUM}; finish`));
  await page.getByLabel('Max tries').fill('2');
  await runTask(page);

  await expect(runStatus(page)).toHaveText('Not done');
  await expect(region(page, 'Needs you')).toContainText('Tests failed after 2 tries');
  await expect(page.locator('.lucide-circle-check')).toHaveCount(0);
  await expectPresentable(page);
  await button(page, 'Allow 2 more tries').click();
  await expect(runStatus(page)).toHaveText('Done and verified');
});

test('the window answers while an agent floods its terminal with 200 MB and more', { tag: '@full' }, async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld(BROKEN_SUM);
  const app = await start(world, { folder: world.project });
  const { page } = app;
  const flood = (bytes: number) => `yes "a flood ${'of output '.repeat(9)}" | head -c ${bytes}`;
  const body = `${flood(200_000_000)}; while [ ! -e "$NOTES/go" ]; do ${flood(1_000_000)}; done`;
  await chooseCommandAgent(page, world.agent(`${body}; echo; echo "the last line"; ${FIX_SUM}; finish`));
  await runTask(page);
  await expect(screenOf(page)).toContainText('a flood');

  // The flood lasts until it is released, so all of this happens during it.
  await region(page, 'Terminal of agent-1').getByRole('button', { name: 'Maximise' }).click();
  await expect(region(page, 'Graph')).toBeHidden();
  await chooseFromMenu(app, 'palette');
  await page.getByRole('combobox').fill('pause');
  await page.getByRole('option', { name: 'Pause' }).click();
  await expect(runStatus(page)).toHaveText('Pausing');

  release(world);
  await expect(runStatus(page)).toHaveText('Paused', { timeout: 90_000 });
  await expect(screenOf(page)).toContainText('the last line');
});
