import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { classicFlow, PROMISE, trackerOf } from '../support/classic';
import { journalOf, run, runFolders } from '../support/cli';
import type { World } from '../support/world';
import { makeWorld } from './fixtures';

const CONFIG = '.ralph-flow/shop/ralphflow.yaml';
const STORIES = '.ralph-flow/shop/story/stories.md';
const [STORY, TASKS, DELIVERY] = ['story', 'tasks', 'delivery'].map(trackerOf);

function storyWorld(top = {}) {
  const files = classicFlow({
    story: { tracker: '## Stories Queue\n- [ ] STORY-1: Shop\n\n## Log\n' },
    tasks: { multi_agent: { enabled: true, max_agents: 4 } },
    delivery: { tracker: '## Delivery Queue\n\n## Delivered\n' },
  });
  const entities = { STORY: { prefix: 'STORY', data_file: 'story/stories.md' } };
  const config = stringify({ ...parse(files[CONFIG]), entities, ...top });
  return makeWorld({ ...files, [CONFIG]: config, [STORIES]: '## STORY-1: Shop\n' });
}

/** Each loop works from its tracker, and leaves its promise there. `$1` is the story being delivered. */
const e2e = (world: World, afterDelivery = '', delivers = true) => [
  'e2e',
  '--agent-command',
  world.agent(`echo "\${RALPHFLOW_LOOP%-loop}" >> "$NOTES/order"
    finish_all() { sed -i.old 's/\\[ \\]/[x]/' "$1"; echo '${PROMISE}' >> "$1"; }
    case $RALPHFLOW_LOOP in
      story-loop) sed -n 's/.*\\[ \\] STORY/- [ ] TASK/p' ${STORY} >> ${TASKS}; finish_all ${STORY} ;;
      tasks-loop) finish_all ${TASKS} ;;
      delivery-loop) set -- $(grep -c '\\[x\\] STORY' ${STORY})
        ${delivers} && echo "- [x] STORY-$1" >> ${DELIVERY}; finish_all ${DELIVERY}; ${afterDelivery} ;;
    esac; true`),
];
const NEW_STORY = `echo "## STORY-$(($1 + 1)): More" >> ${STORIES}`;
const order = (world: World) => world.note('order').trim().replaceAll('\n', ' ');
const ROUND = 'story tasks delivery';

test('a story that delivery leaves goes through every loop, as does one added later, and the trackers are counted', async () => {
  const world = storyWorld();
  const command = e2e(world, `[ $1 = 1 ] && ${NEW_STORY}`);
  expect(await run(world, command)).toMatchObject({ code: 0, stdout: expect.stringMatching(/round 2.*6 of 6 tasks/s) });
  expect(order(world)).toBe(`${ROUND} ${ROUND}`);
  expect(world.read(STORY)).toBe(`## Stories Queue\n- [x] STORY-1: Shop\n- [x] STORY-2: More\n\n## Log\n${PROMISE}\n`);

  expect((await run(world, command)).code).toBe(0);
  expect(order(world)).toBe(`${ROUND} ${ROUND}`);
  world.write({ [STORIES]: `${world.read(STORIES)}## STORY-3: Mine\n` });
  expect(await run(world, command)).toMatchObject({ code: 0, stdout: expect.stringContaining('9 of 9 tasks') });
  expect(order(world)).toBe(`${ROUND} ${ROUND} ${ROUND}`);
});

test('rounds end at max_rounds with a question, which a resume keeps and a yes lifts for one round', async () => {
  const world = storyWorld({ max_rounds: 2 });
  const asked = (round: number) => ({ code: 3, stdout: expect.stringContaining(`That was round ${round}, the limit`) });
  expect(await run(world, e2e(world, NEW_STORY))).toMatchObject(asked(2));
  expect(await run(world, ['resume'])).toMatchObject({ code: 3 });
  expect(order(world)).toBe(`${ROUND} ${ROUND}`);
  expect(await run(world, ['resume', '--answer', 'yes'])).toMatchObject(asked(3));
  expect((await run(world, ['resume', '--refuse'])).code).toBe(1);
  expect(order(world)).toBe(`${ROUND} ${ROUND} ${ROUND}`);
});

test('a round that delivers nothing is not repeated unasked', async () => {
  const world = storyWorld();
  const { code, stdout } = await run(world, e2e(world, '', false));
  expect([code, order(world)]).toEqual([3, `${ROUND} story delivery`]);
  expect(stdout).toMatch(/Round 2 delivered none of these.*STORY-1/s);
});

test('a box left in the tracker of a loop in the middle is worked from there', async () => {
  const world = storyWorld();
  const once = `grep -q Mend ${TASKS} || echo '- [ ] Mend the till' >> ${TASKS}`;
  expect((await run(world, e2e(world, once))).code).toBe(0);
  expect(order(world)).toBe(`${ROUND} tasks delivery`);
});

test('a round whose start was the last thing recorded goes on from there', async () => {
  const world = storyWorld();
  const keep = `cp -r .ralph-flow "$NOTES/kept"`;
  await run(world, e2e(world, `[ $1 = 1 ] && ${NEW_STORY} && ${keep}`));
  const { seq } = journalOf(world).find((event) => event.type === 'round-started');
  const journal = join(runFolders(world)[0], 'journal.jsonl');
  writeFileSync(
    journal,
    `${readFileSync(journal, 'utf8')
      .split('\n', seq + 1)
      .join('\n')}\n`,
  );
  for (const path of [STORY, TASKS, DELIVERY]) world.write({ [path]: world.note(path.replace('.ralph-flow', 'kept')) });

  expect((await run(world, ['resume'])).code).toBe(0);
  expect(order(world)).toBe(`${ROUND} ${ROUND} ${ROUND}`);
  expect(world.read(DELIVERY)).toContain('[x] STORY-2');
});

test('completed_tasks completes a loop, and the summary counts that list and not the agents', async () => {
  const world = makeWorld(classicFlow({ stock: { multi_agent: { enabled: true, max_agents: 6 } } }));
  const agent = world.agent(`echo '- completed_tasks: [TASK-1, TASK-2]' >> ${trackerOf()}`);
  const { code, stdout } = await run(world, ['run', 'stock', '--agent-command', agent]);
  expect([code, world.turns()]).toEqual([0, ['agent-1']]);
  expect(stdout).toContain('2 of 2 tasks');
});
