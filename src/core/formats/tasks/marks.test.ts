import { expect, test } from 'vitest';
import { type ListedStatus, readTasks, writeMarks } from './index';

test.each<[string, string, ListedStatus, string]>([
  [
    't.md',
    '\uFEFF<!-- hi -->\r\n* [ ] 1: A  \r\n* [X] 2: B',
    'done',
    '\uFEFF<!-- hi -->\r\n* [x] 1: A  \r\n* [X] 2: B',
  ],
  ['t.md', '- [X] 1: A', 'done', '- [X] 1: A'],
  ['t.md', '- [ ] 1: A\n- [ ] 1: A', 'failed', '- [!] 1: A\n- [!] 1: A'],
  ['t.md', '## Task 1: A\r\nText', 'done', '## Task 1: A\r\n**Status:** done\r\nText'],
  ['t.md', '## Task 1: A\n- Status: open', 'running', '## Task 1: A\n- Status: in_progress'],
  ['t.md', '1. [A](1-a.md)\n2. [B](2-b.md)', 'done', '1. [x] [A](1-a.md)\n2. [B](2-b.md)'],
  ['t.md', 'Tasks\n- 1: A\n- 2: B', 'skipped', 'Tasks\n- [-] 1: A\n- 2: B'],
  [
    't.yaml',
    '- id: 1 # one\n  x: |\n    y\n\n# two\n- id: 2',
    'done',
    '- id: 1 # one\n  x: |\n    y\n  status: done\n\n# two\n- id: 2',
  ],
  [
    't.yaml',
    "- {id: 1, status: 'open'}\n- {id: 2, status: closed}",
    'done',
    "- {id: 1, status: 'closed'}\n- {id: 2, status: closed}",
  ],
  ['t.yaml', '- id: 1\n  status: # later', 'failed', '- id: 1\n  status: failed # later'],
  ['t.yaml', '- id: 1\n- {id: 2, completed: no}', 'done', '- id: 1\n  completed: yes\n- {id: 2, completed: no}'],
  ['t.json', '[{"id":1,"passes":false,"x":1.0}]', 'done', '[{"id":1,"passes":true,"x":1.0}]'],
  ['t.json', '[{\n\t"id": 1\n}]', 'done', '[{\n\t"id": 1,\n\t"status": "done"\n}]'],
  ['t.json', '["1"]', 'done', '[{ "title": "1", "status": "done" }]'],
])('only the mark changes in %s %j', (name, source, status, expected) => {
  const marks = new Map<string, ListedStatus>([
    ['1', status],
    ['unknown', 'done'],
  ]);
  expect(writeMarks(name, source, marks)).toBe(expected);
  const [first, ...others] = readTasks(name, source).tasks;
  expect(readTasks(name, expected).tasks).toMatchObject([
    { id: '1', title: first?.title, text: first?.text, status },
    ...others.map(({ id, status }) => ({ id, status })),
  ]);
});

test('a boolean says only done or not', () => {
  const marks = new Map<string, ListedStatus>([
    ['1', 'failed'],
    ['2', 'running'],
  ]);
  expect(writeMarks('t.json', '[{"id":1,"passes":false},{"id":2,"passes":true}]', marks)).toBe(
    '[{"id":1,"passes":false},{"id":2,"passes":false}]',
  );
});

test('a file with a cycle can still be marked', () => {
  expect(writeMarks('t.md', '- [ ] 1: A\n\n1 -> 1', new Map([['1', 'done']]))).toBe('- [x] 1: A\n\n1 -> 1');
});
