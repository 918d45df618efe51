import type { Page } from '@playwright/test';
import * as cli from '../support/cli';
import type { World } from '../support/world';
import { watchArrows } from './arrows';
import { expect, test } from './fixtures';
import { openTab, region, release } from './steps';

const GRAPH = `tasks:
  - { id: "01", title: Schema }
  - { id: "02", title: Parser }
  - { id: "03", title: Search, depends_on: ["01", "02"] }
  - { id: "04", title: Theme, depends_on: ["01", "03"] }
`;
const WORK = 'echo work > "$RALPH_ITEM.txt"; finish';

const task = (page: Page, name: RegExp) => region(page, 'Graph').getByRole('button', { name });

/** Runs a task file, and expects one drawing of its arrows for as long as `meanwhile` lasts. */
async function expectStill(page: Page, world: World, { file, agent, arrows }, meanwhile: () => Promise<void>) {
  const running = cli.start(world, [
    'tasks',
    'run',
    file,
    '--agent-command',
    world.agent(agent),
    '--verify-command',
    'true',
  ]);
  try {
    await expect.poll(() => running.seen.stdout).toContain('is working');
    await openTab(page, 'Runs');
    await region(page, 'Run list').getByRole('button').first().click();
    await expect(page.locator('.react-flow__edge-path')).toHaveCount(arrows);
    const drawings = await watchArrows(page);
    release(world);
    await meanwhile();
    expect(await drawings()).toHaveLength(1);
  } finally {
    running.child.kill();
    await running.done;
  }
}

test('arrows stand still while their tasks are chosen, run and end', { tag: '@full' }, async ({ makeWorld, start }) => {
  const world = makeWorld({ 'tasks.yaml': GRAPH });
  const { page } = await start(world, { folder: world.project });
  await expectStill(page, world, { file: 'tasks.yaml', agent: `await_note go; ${WORK}`, arrows: 4 }, async () => {
    await task(page, /Parser/).press('Enter');
    await expect(task(page, /: Checked/)).toHaveCount(4);
  });
});

test('an arrow that passes a finished task stays when its own is ticked', { tag: '@full' }, async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld({ 'tasks.md': '- [ ] TASK-1: Schema\n- [x] TASK-2: Parser\n- [ ] TASK-3: Search\n' });
  const { page } = await start(world, { folder: world.project });
  const agent = `await_note go; [ -e "$NOTES/first" ] && await_note last; touch "$NOTES/first"; ${WORK}`;
  await expectStill(page, world, { file: 'tasks.md', agent, arrows: 2 }, async () => {
    await expect(task(page, /Search: Working/)).toBeVisible();
    await expect.poll(() => world.read('tasks.md')).toContain('[x] TASK-1: Schema');
    // By the new title it can be seen that the run has read the ticked file.
    world.write({ 'tasks.md': world.read('tasks.md').replace('Search', 'Search by name') });
    await expect(task(page, /Search by name/)).toBeVisible();
    release(world, 'last');
    await expect(task(page, /: Checked/)).toHaveCount(2);
  });
});
