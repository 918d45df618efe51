import * as cli from '../support/cli';
import { watchArrows } from './arrows';
import { expect, test } from './fixtures';
import { button, openTab, region, release } from './steps';

const GRAPH = `tasks:
  - { id: "01", title: Schema }
  - { id: "02", title: Parser }
  - { id: "03", title: Search, depends_on: ["01", "02"] }
  - { id: "04", title: Theme, depends_on: ["01", "03"] }
`;
/** Search waits for Schema, past the task that is done already. */
const CHECKLIST = '- [ ] Schema\n- [x] Parser\n- [ ] Search\n';

for (const [file, text, arrows, checked] of [
  ['tasks.yaml', GRAPH, 4, 4],
  ['tasks.md', CHECKLIST, 2, 2],
] as const) {
  test(`the arrows of ${file} stand still while it runs`, { tag: '@full' }, async ({ makeWorld, start }) => {
    test.slow();
    const world = makeWorld({ [file]: text });
    const agent = world.agent('await_note go; echo work > "$RALPH_ITEM.txt"; finish');
    const running = cli.start(world, ['tasks', 'run', file, '--agent-command', agent, '--verify-command', 'true']);
    try {
      const { page } = await start(world, { folder: world.project });
      await expect.poll(() => running.seen.stdout, { timeout: 60_000 }).toContain('is working');
      await openTab(page, 'Runs');
      await region(page, 'Run list').getByRole('button').first().click();
      await expect(button(page, 'Task graph')).toHaveAttribute('aria-pressed', 'true');
      await expect(page.locator('.react-flow__edge-path')).toHaveCount(arrows);

      const drawings = await watchArrows(page);
      await region(page, 'Graph')
        .getByRole('button', { name: /Parser/ })
        .press('Enter');
      release(world);
      await expect(region(page, 'Graph').getByRole('button', { name: /: Checked/ })).toHaveCount(checked, {
        timeout: 90_000,
      });
      expect(await drawings()).toHaveLength(1);
    } finally {
      running.child.kill();
    }
  });
}
