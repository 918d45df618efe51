import { expect, test } from 'vitest';
import { run } from '../support/cli';
import type { World } from '../support/world';
import { makeWorld, subjects } from './fixtures';

const WORK = 'echo $RALPH_ITEM >> order; finish';
const card = (id: number, status: string, needs = '') =>
  `---\r\nid: task-${id}\r\ntitle: Step ${id}\r\nstatus: ${status}\r\ndependencies: [${needs}]\r\n---\r\n- [ ] #1 Works\r\n`;
const backlog = (first: string, second = first) => ({
  'backlog/tasks/task-1 - One.md': card(1, first, 'task-2'),
  'backlog/tasks/task-2 - Two.md': card(2, second),
});
const tasks = (world: World, verb: string, script = WORK) => [
  'tasks',
  verb,
  '--agent-command',
  world.agent(script),
  '--verify-command',
  'true',
];

test.each<[string, (status: string) => Record<string, string>, string, string, string]>([
  [
    'beads',
    (status) => ({
      '.beads/issues.jsonl': `{"id":"b-1","title":"One","status":"${status}","dependencies":[{"depends_on_id":"b-2","type":"blocks"}]}\n{"id":"b-2","title":"Two","status":"${status}"}\n`,
    }),
    'open',
    'closed',
    'b-2\nb-1\n',
  ],
  [
    'BMAD',
    (status) => ({
      '_bmad-output/implementation-artifacts/sprint-status.yaml': `development_status:\n  epic-1: backlog\n  1-1-one: ${status} # first\n  1-2-two: ${status}\n`,
    }),
    'ready-for-dev',
    'done',
    '1-1-one\n1-2-two\n',
  ],
  ['Backlog.md', backlog, 'To Do', 'Done', 'task-2\ntask-1\n'],
  [
    'Jira',
    (status) => ({
      'Jira.csv': `\uFEFFSummary;Issue key;Status;Inward issue link (Blocks)\r\n"One; é";J-1;"${status}";J-2\r\nTwo;J-2;${status};\r\n`,
    }),
    'To Do',
    'Done',
    'J-2\nJ-1\n',
  ],
])('the tasks of %s are found, run in order and marked', async (_, files, open, done, order) => {
  const world = makeWorld(files(open));
  expect(await run(world, tasks(world, 'run'))).toMatchObject({ code: 0 });
  expect(world.read('order')).toBe(order);
  for (const [path, text] of Object.entries(files(done))) expect(world.read(path)).toBe(text);
});

test('in a folder, a task under review is left so until its turn, and one that is reopened runs again', async () => {
  const world = makeWorld(backlog('In Review', 'To Do'));
  await run(world, tasks(world, 'next', `echo Notes >> 'backlog/tasks/task-2 - Two.md'; ${WORK}`));
  for (const [path, text] of Object.entries(backlog('In Review', 'Done'))) expect(world.read(path)).toBe(text);
  const before = subjects(world).length;

  world.write(backlog('In Review', 'To Do'));
  expect(await run(world, [...tasks(world, 'run'), 'backlog'])).toMatchObject({ code: 0 });
  expect([world.read('order'), subjects(world).length - before]).toEqual(['task-2\ntask-2\ntask-1\n', 2]);
});
