import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { startTemporal } from '../support/temporal';
import { addRemote, startWorker } from '../support/workers';
import { BOTH_THEMES, expect, expectPresentable, test } from '../window/fixtures';
import { button, chooseCommandAgent, drop, openTab, region, release, runStatus } from '../window/steps';

const SLOWLY = { timeout: 60_000 };
const stops = [];
test.afterEach(async () => {
  for (const stop of stops.splice(0).reverse()) await stop();
});

test('a run waits for a worker, shows its terminals and its line to land, and is replayed', async ({
  makeWorld,
  start,
}) => {
  test.slow();
  const world = makeWorld({
    'tasks.md': '## T1: Cart\n\n## T2: Search\n',
    '.ralph/config.yaml': 'maxParallel: 2\n',
    'package.json': JSON.stringify({ scripts: { test: 'sh check.sh' } }),
    // Only the first check of any work is held up.
    'check.sh': `[ -e T1.txt ] && mkdir "$NOTES/checking" 2> /dev/null || exit 0
until [ -e "$NOTES/checked" ]; do sleep 0.1; done`,
  });
  addRemote(world);
  const temporal = await startTemporal();
  stops.push(temporal.stop);
  const { page } = await start(world, { folder: world.project });
  const script = 'echo "$RALPH_ITEM on $WORKER"; await_note $RALPH_ITEM; echo made > $RALPH_ITEM.txt; finish';
  await chooseCommandAgent(page, world.agent(script));
  await openTab(page, 'Settings');
  await region(page, 'Workers').getByLabel('Temporal server').fill(temporal.address);
  await openTab(page, 'Flows');
  await drop(page, `${world.project}/tasks.md`);
  await page.getByLabel('These tasks are independent').check();
  await expect(region(page, 'Graph').getByRole('button', { name: 'T2 Search: Batch 1' })).toBeVisible();
  await button(page, 'Run').click();
  await expect(page.getByText('so the run waits for one').first()).toBeVisible(SLOWLY);

  stops.push((await startWorker(world, temporal.address, 'attic', { slots: 3 })).stop);
  for (const id of ['T1', 'T2']) await expect(page.getByText(`${id} on attic`)).toBeVisible(SLOWLY);
  await expect(page.getByTitle('T1 Cart · try 1 · on attic')).toBeVisible();
  release(world, 'T1');
  await expect.poll(() => existsSync(join(world.notes, 'checking')), SLOWLY).toBe(true);
  release(world, 'T2');
  await expect(page.getByText('In line to land').first()).toBeVisible(SLOWLY);
  await expectPresentable(page, BOTH_THEMES);
  release(world, 'checked');
  await expect(runStatus(page)).toContainText('Done and verified', SLOWLY);
  expect(world.git('ls-files', 'T*')).toBe('T1.txt\nT2.txt');
  await expect(page.getByText('so the run waits for one')).toBeHidden();

  await button(page, 'Replay').click();
  await page.getByLabel('Playhead').press('End');
  for (const id of ['T1', 'T2']) await expect(page.getByText(`${id} on attic`)).toBeVisible();
});
