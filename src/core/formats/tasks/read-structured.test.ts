import { expect, test } from 'vitest';
import { batchesOf, readTasks } from './index';

test('YAML ids stay as they are spelled', () => {
  const source = `objective: Shop
tasks:
  - { id: 01, title: A, file: tasks/a.md, timeout: 10m }
  - { id: 1.1, name: B, status: In Progress, deps: 1 }
  - id: 1.10
    description: C
    completed: true
    depends_on:
      - 1.1
`;
  expect(readTasks('TASKS.YML', source)).toMatchObject({
    objective: 'Shop',
    warnings: [],
    tasks: [
      { id: '01', file: 'tasks/a.md', timeoutMs: 600_000 },
      { id: '1.1', title: 'B', status: 'running', needs: ['01'] },
      { id: '1.10', title: 'C', status: 'done', needs: ['1.1'], line: 5 },
    ],
  });
});

test('prd.json runs by priority and gives the agent its criteria', () => {
  const userStories = [
    { id: 'US-1', title: 'A', description: 'Why', acceptanceCriteria: ['Fast'], priority: 2, passes: false },
    { id: 'US-2', title: 'B', priority: 1, passes: false, notes: '' },
  ];
  const { tasks, statesOrder } = readTasks('prd.json', JSON.stringify({ userStories }));
  expect([batchesOf(tasks), statesOrder]).toEqual([[['US-2'], ['US-1']], false]);
  expect(tasks.map(({ text }) => text)).toEqual(['Why\n\nacceptanceCriteria:\n  - Fast', '']);
});

test('a group waits for the last group that has open work', () => {
  const source = `- { title: d, parallel_group: 10 }
- { title: a, parallel_group: 1 }
- { title: b, parallel_group: 1 }
- { title: c, parallel_group: 2, completed: true }`;
  const { tasks } = readTasks('t.yaml', source);
  expect(batchesOf(tasks)).toEqual([['a', 'b'], ['d']]);
  expect(tasks.flatMap(({ needs }) => needs)).toEqual([]);
});

test.each([
  ['t.yaml', '- a\n- b'],
  ['t.yaml', 'tasks:\r  - id: a\r  - id: b'],
  ['t.yaml', 'tasks:\n  a: {title: One}\n  b: Two'],
  ['t.yaml', 'phases:\n  - tasks: [a]\n  - tasks: [b]\nepics:\n  - title: no'],
  ['t.yaml', 'base: &base {status: todo}\ntasks:\n  - {<<: *base, id: a}\n  - {<<: *base, id: b}'],
  ['t.json', '\uFEFF{"master": {"tasks": [{"title": "A"}, /* two */ {"title": "B"},]}}'],
])('finds the tasks in %s %j', (name, source) => {
  expect(readTasks(name, source).tasks.map(({ id }) => id)).toEqual(['a', 'b']);
});

test.each([
  ['t.yaml', 'tasks:\n  - id: a\n   title: b', /^Line 3: this cannot be read as YAML/],
  ['t.yaml', 'tasks: [a]\ntasks: [b]', /^Line 2: .*repeated/],
  ['t.json', '{\n"tasks": [\n{"title": "a" "id": 1}]}', /^Line 3: this is not valid JSON \(comma expected/],
  ['t.json', '['.repeat(100_000), /nested too deeply/],
  ['t.json', '```json\n["a"]\n```', /code fence/],
  ['t.json', '{"tasks": []}', /^No tasks found/],
  ['t.yaml', '- {id: a, deps: [b]}\n- {id: b, deps: [a]}', /^Line 2: .*a -> b -> a/],
])('refuses a broken $0 with $2', (name, source, message) => {
  expect(() => readTasks(name, source)).toThrow(message);
});

test('warns about each value that it cannot use', () => {
  const source =
    '- id: a\n  deps: [z]\n  status: soonish\n  timeout: 1h banana\n- colour: red\n- id: b\n  deps: {a: 1}';
  expect(readTasks('t.yaml', source).warnings.map(({ line }) => line)).toEqual([1, 2, 3, 4, 5, 6, 7]);
});
