import { describe, expect, test } from 'vitest';
import { filesIn, joinFiles } from '../folder';
import { batchesOf, editTasks, type ListedStatus, readTasks, writeMarks } from '../index';

const mark = (name: string, source: string, marks: Record<string, ListedStatus>) =>
  writeMarks(name, source, new Map(Object.entries(marks)));
const outline = (name: string, source: string) =>
  readTasks(name, source).tasks.map(({ id, title, status, needs }) => `${id} ${title} ${status} ${needs}`.trim());

describe('beads', () => {
  const issue = (id: string, status: string, links: Record<string, string> = {}) =>
    JSON.stringify({
      id,
      title: id.toUpperCase(),
      status,
      issue_type: 'task',
      created_at: '2026-01-01T00:00:00Z',
      dependencies: Object.entries(links).map(([other, type]) => ({ issue_id: id, depends_on_id: other, type })),
    });
  const source = `\uFEFF${[
    issue('epic', 'open'),
    issue('a', 'hooked', { epic: 'parent-child', b: 'related' }),
    '',
    issue('b', 'open', { a: 'blocks', epic: 'parent-child' }),
    '{"_type":"memory","key":"k"}',
    issue('gone', 'tombstone'),
  ].join('\r\n')}`;

  test('only blocking links are prerequisites, and an epic comes after its children', () => {
    expect(outline('i.jsonl', source)).toEqual(['epic EPIC todo', 'a A running', 'b B todo a', 'gone GONE skipped']);
    const { tasks, warnings } = readTasks('i.jsonl', source);
    expect([batchesOf(tasks), warnings]).toEqual([[['a'], ['b'], ['epic']], []]);
  });

  test('a mark changes one word, and a deleted issue stays deleted', () => {
    expect(mark('i.jsonl', source, { a: 'done', b: 'failed', gone: 'todo' })).toBe(source.replace('hooked', 'closed'));
  });

  test('links count for more than parents', () => {
    const tangled = [
      issue('p', 'open', { c: 'parent-child' }),
      issue('c', 'open', { p: 'parent-child', x: 'blocks' }),
      issue('x', 'open', { p: 'blocks' }),
    ];
    const { tasks, warnings } = readTasks('i.jsonl', tangled.join('\n'));
    expect([batchesOf(tasks), warnings.length]).toEqual([[['p'], ['x'], ['c']], 1]);
  });

  test('a broken line is refused by its number, and an edit by where to make it', () => {
    expect(() => readTasks('i.jsonl', `${issue('a', 'open')}\n<<<<<<< HEAD`)).toThrow(/^Line 2: .*not valid JSON/);
    expect(() => editTasks('i.jsonl', source, { kind: 'remove', id: 'a' })).toThrow('use beads');
  });
});

test('BMAD: stories are tasks and get its words; epics and retrospectives are left alone', () => {
  const source = `story_location: "{project-root}/stories"
development_status:
  epic-1a: contexted
  1a-1-hang-the-nets: review # Ann
  1a-2-epic-retro: 'drafted'
  spike-tides: backlog
  epic-1a-retrospective: optional
`;
  expect(outline('s.yaml', source)).toEqual([
    '1a-1-hang-the-nets Hang the nets running',
    '1a-2-epic-retro Epic retro todo',
    'spike-tides Spike tides todo',
  ]);
  expect(readTasks('s.yaml', source).tasks[0]?.text).toContain(' stories/1a-1-hang-the-nets.md');
  expect(
    mark('s.yaml', source, { '1a-1-hang-the-nets': 'done', '1a-2-epic-retro': 'running', 'spike-tides': 'failed' }),
  ).toBe(source.replace('review', 'done').replace('drafted', 'in-progress'));
});

describe('Backlog.md', () => {
  const files = [
    {
      name: 'a.md',
      text: '\uFEFF---\r\nid: OAR-1\r\ntitle: Row\r\nassignee: [@ann]\r\nstatus: "To Do"\r\n---\r\n- [ ] #1 Dry',
    },
    { name: 'b.md', text: '---\nid: OAR-2\ntitle: Moor\ndependencies: [task-01, OAR-9]\n---\n' },
    { name: 'c.md', text: '- [ ] Stray' },
    { name: 'readme.md', text: 'About' },
  ];
  const source = joinFiles(files);

  test('each file is a task, and a warning names its file', () => {
    expect(outline('tasks', source)).toEqual(['OAR-1 Row todo', 'OAR-2 Moor todo OAR-1']);
    expect(readTasks('tasks', source)).toMatchObject({
      tasks: [{ part: 'a.md', text: '- [ ] #1 Dry' }, {}],
      warnings: [
        { part: 'b.md', line: 4 },
        { part: 'c.md', line: 1 },
      ],
    });
  });

  test('marks change or add the status alone', () => {
    const texts = files.map(({ text }) => text.replace('To Do', 'Done').replace('9]', '9]\nstatus: In Progress'));
    expect(filesIn(mark('tasks', source, { 'OAR-1': 'done', 'OAR-2': 'running' })).map(({ text }) => text)).toEqual(
      texts,
    );
  });

  test('one of its files is one task', () => {
    expect(outline('oar-1 - Row.md', files[0]?.text ?? '')).toEqual(['OAR-1 Row todo']);
  });

  test('a cycle is refused with its file', () => {
    const text = '---\nid: t-1\ntitle: A\ndependencies: [t-1]\n---';
    expect(() => readTasks('tasks', joinFiles([{ name: 'a.md', text }]))).toThrow(/^a\.md, line 4: .*cycle/);
  });
});

describe('CSV', () => {
  const JIRA = `Summary,Issue key,Issue id,Description,Status,Status Category,Outward issue link (Blocks),Inward issue link (Blocks),Inward issue link (Relates),Parent,Reporter
"Rig, é",S-1,101,"Say ""aye""
twice",Shipped,Done,S-2,,,,Ann
Hoist,S-2,102,,"To Do",To Do,S-77,,S-3,104,Ann
Steer,S-3,103,,To Do,To Do,,S-2,,,Ann
Voyage,S-4,104,,To Do,To Do,,,,,Ann`;

  test.each<[string, (text: string) => string]>([
    ['as exported', (text) => text],
    ['with CRLF and a BOM', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`],
    ['with mixed line ends', (text) => text.replace('\n', '\r\n')],
    ['with semicolons', (text) => `sep=;\n${text.replace(/,(?! )/g, ';')}`],
    ['with tabs', (text) => text.replace(/,(?! )/g, '\t')],
    ['with a title and empty rows', (text) => `Task\n\n${text.replace('\nHoist', '\n,"",,\n\nHoist')}`],
  ])('an export of Jira %s', (_, saved) => {
    const source = saved(JIRA);
    expect(outline('j.CSV', source)).toEqual([
      'S-1 Rig, é done',
      'S-2 Hoist todo S-1',
      'S-3 Steer todo S-2',
      'S-4 Voyage todo',
    ]);
    expect(readTasks('j.csv', source)).toMatchObject({
      tasks: [{ text: 'Say "aye"\ntwice' }, {}, {}, { waitsFor: ['S-2'] }],
      warnings: [],
    });
    expect(mark('j.csv', source, { 'S-1': 'todo', 'S-2': 'done' })).toBe(
      source.replace('"To Do"', '"Done"').replace('Shipped', 'To Do'),
    );
  });

  test('prerequisites are ids or titles, however they are separated', () => {
    const source = '#,Task,Depends on\n1,"Cut, dry",-\n2,Bale,"Cut, dry"\n3,Stack,1 2\n4,Sell,"Bale; 1, #3"';
    expect(readTasks('t.csv', source).tasks.map(({ needs }) => needs.join())).toEqual(['', '1', '1,2', '2,1,3']);
  });

  test.each([
    ['Task,Owner\r\nA,Ann\r\nB', 'Task,Owner,Status\r\nA,Ann,Done\r\nB,,'],
    ['Task,Status\r\nA,\r\nB,completed', 'Task,Status\r\nA,completed\r\nB,completed'],
    ['Task,Owner,Status\nA\nB,, open ', 'Task,Owner,Status\nA,,Done\nB,, open '],
    ['Task;Done\nA; FALSE \nB;FALSE', 'Task;Done\nA; TRUE \nB;FALSE'],
  ])('marking %j', (source, marked) => {
    expect(mark('t.csv', source, { a: 'done' })).toBe(marked);
    expect(readTasks('t.csv', marked).tasks[0]?.status).toBe('done');
  });

  test.each([
    ['Task,Status\n"A,open\nB,open', /^Line 2: a quote/],
    ['Task,Status\nA, and B,open', /^Line 2: this row has 3 cells/],
    ['ID,Status\n1,To Do', /No column has such a name/],
    [`Task${',x'.repeat(5000)}`, /more than 5,000 columns/],
    ['Titel,Stand\nA,offen', /No column has such a name in "Titel, Stand"/],
    [`Task\n${'A\n'.repeat(10_001)}`, /more than 10,000 tasks/],
  ])('refuses a sheet with the cause $1', (source, message) => {
    expect(() => readTasks('t.csv', source)).toThrow(message);
  });
});
