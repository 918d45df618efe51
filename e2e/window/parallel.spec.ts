import type { Page } from '@playwright/test';
import * as cli from '../support/cli';
import { expect, expectPresentable, test } from './fixtures';
import { button, openTab, region, release, runStatus, screenOf } from './steps';

const CONFIG = 'maxParallel: 3\nmaxRetries: 0\n';
const TASKS = `tasks:
  - { id: "01", title: Schema }
  - { id: "02", title: Parser }
  - { id: "03", title: Styles }
  - { id: "04", title: Search, depends_on: ["01", "02"] }
  - { id: "05", title: Theme, depends_on: ["03"] }
`;

const task = (page: Page, name: string | RegExp) => region(page, 'Graph').getByRole('button', { name });

async function openLatestRun(page: Page) {
  await openTab(page, 'Runs');
  await region(page, 'Run list').getByRole('button').first().click();
}

test('parallel agents each get a pane, and a failed task is inspected, recovered, skipped and retried', async ({
  makeWorld,
  start,
}) => {
  const world = makeWorld({ 'tasks.yaml': TASKS, '.ralph/config.yaml': CONFIG });
  const agent = world.agent(`echo "on $RALPH_ITEM"; await_note go; echo "work on $RALPH_ITEM" > "$RALPH_ITEM.txt"
[ "$RALPH_ITEM" = 03 ] && [ ! -e "$NOTES/mended" ] && exit 1; finish`);
  const running = cli.start(world, [
    'tasks',
    'run',
    'tasks.yaml',
    '--agent-command',
    agent,
    '--verify-command',
    'true',
  ]);
  try {
    await expect.poll(() => running.seen.stdout).toContain('is working');
    const app = await start(world, { folder: world.project });
    const { page } = app;
    await app.resize(1024, 680);
    await openLatestRun(page);

    for (const slot of [1, 2, 3]) await expect(screenOf(page, `Terminal of agent-${slot}`)).toContainText(/on 0\d/);
    await expect(task(page, /Working/)).toHaveCount(3);
    await expectPresentable(page);
    await button(page, 'Flow').click();
    await expect(region(page, 'Graph')).toContainText('3 running');
    await button(page, 'Open tasks').click();

    release(world);
    await expect(runStatus(page)).toHaveText('Not done');
    await running.done;
    await expect(page.getByRole('list', { name: 'Progress' })).toContainText('3/5 tasks');
    await expect(task(page, '04 Search: Checked')).toBeVisible();
    await expect(task(page, '05 Theme: Blocked')).toBeVisible();
    await expectPresentable(page);

    await task(page, '03 Styles: Failed').press('Enter');
    await expect(region(page, 'Why it failed')).toContainText('exited with code 1');
    await region(page, 'Unlanded work').getByRole('button', { name: 'View changes' }).click();
    await expect(region(page, 'Changes')).toContainText('work on 03');
    await page.keyboard.press('Escape');
    await button(page, 'Copy into the project').click();
    await expect(page.getByText('The work is now in the project folder')).toBeVisible();
    expect(world.git('status', '--porcelain', '03.txt')).toContain('03.txt');
    world.git('stash', '--include-untracked', '--', '03.txt');

    await task(page, '05 Theme').click();
    await button(page, 'Skip').click();
    await expect(task(page, '05 Theme: Skipped')).toBeVisible();
    await expect(runStatus(page)).toHaveText('Not done');
    release(world, 'mended');
    await region(page, 'Needs you').getByRole('button', { name: 'Try again' }).click();
    await expect(runStatus(page)).toHaveText('Done and verified');
    expect(world.git('show', 'HEAD:03.txt')).toBe('work on 03');
  } finally {
    running.child.kill();
    await running.done;
  }
});

for (const [count, shape] of [
  [500, 'a graph'],
  [10_000, 'a list'],
] as const) {
  test(`${count} tasks are shown as ${shape}, with only those in view drawn`, async ({ makeWorld, start }) => {
    const lines = Array.from({ length: count }, (_, n) => {
      const needs = n === 0 ? '' : `"${Math.max(0, n - 20)}"`;
      return `  - { id: "${n}", title: Step, depends_on: [${needs}] }`;
    });
    const world = makeWorld({ 'tasks.yaml': `tasks:\n${lines.join('\n')}\n` });
    const asks = world.agent(`report '{"status":"question","question":"Go on?"}'`);
    expect((await cli.run(world, ['tasks', 'run', 'tasks.yaml', '--agent-command', asks])).code).toBe(3);

    const { page } = await start(world, { folder: world.project });
    await openLatestRun(page);
    await expect(region(page, 'Graph').getByRole('img', { name: 'Minimap' })).toHaveCount(shape === 'a graph' ? 1 : 0);
    await task(page, /^0 Step/).click();
    await expect(region(page, 'Tries')).toContainText('Asked you');
    expect(await task(page, /Step/).count()).toBeLessThan(100);
  });
}
