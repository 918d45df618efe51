import { describe, expect, test } from 'vitest';
import { batchesOf, editTasks, type ListedStatus, readTasks, writeMarks } from './index';

const read = (...lines: string[]) => readTasks('tasks.md', lines.join('\n'));
const mark = (name: string, source: string, marks: Record<string, ListedStatus>) =>
  writeMarks(name, source, new Map(Object.entries(marks)));

describe('Task Master', () => {
  const task = (id: number, title: string, dependencies: unknown[] = []) => ({
    id,
    title,
    status: 'pending',
    dependencies,
    subtasks: [],
  });
  const source = JSON.stringify({
    ferry: { tasks: [task(1, 'Dock'), task(2, 'Board', ['1.2']), task(3, 'Sail', [4])] },
    master: { tasks: [task(1, 'Dock'), task(4, 'Paint', [1])] },
  });

  test('a prerequisite is a task of the same tag, or none', () => {
    const { tasks, warnings } = readTasks('t.json', source);
    expect(tasks.map(({ id, needs }) => `${id}<${needs}`)).toEqual([
      'ferry.1<',
      'ferry.2<ferry.1',
      'ferry.3<',
      '1<',
      '4<1',
    ]);
    expect(warnings).toMatchObject([{ message: expect.stringContaining('"ferry.4"') }]);
  });

  test('marks go to one tag, in words that Task Master knows', () => {
    const { ferry, master } = JSON.parse(
      mark('t.json', source, { 'ferry.1': 'running', 'ferry.2': 'failed', 4: 'skipped' }),
    );
    expect([...ferry.tasks, ...master.tasks].map(({ status }) => status)).toEqual([
      'in-progress',
      'pending',
      'pending',
      'pending',
      'cancelled',
    ]);
  });

  test('edits write the ids of the tag, and do not link two tags', () => {
    const two = JSON.stringify({ master: { tasks: [task(1, 'A')] }, ferry: { tasks: [task(1, 'B'), task(2, 'C')] } });
    const added = editTasks('t.json', two, { kind: 'add', title: 'D', needs: ['ferry.1', 'ferry.2'] });
    const unlinked = editTasks('t.json', added, { kind: 'unlink', id: 'ferry.3', needs: 'ferry.1' });
    expect(JSON.parse(unlinked).ferry.tasks[2]).toMatchObject({ id: 3, dependencies: [2] });
    expect(() => editTasks('t.json', two, { kind: 'link', id: '1', needs: 'ferry.2' })).toThrow('its own tag');
  });

  test('phases that share their ids are not tags', () => {
    const phases = 'one: {tasks: [{id: 1, title: A}]}\ntwo: {tasks: [{id: 2, title: B, deps: [1]}]}';
    expect(readTasks('t.yaml', phases).tasks[1]).toMatchObject({ id: '2', needs: ['1'] });
  });
});

describe('Kiro', () => {
  const plan = [
    '- [-] 1. Bake',
    '- [~] 1.1 Knead',
    '  - _Requirements: 2.3_',
    '- [ ]\\* 1.2 Taste',
    '- [ ] 1.2.1 Slice',
    '',
  ].join('\n');

  test('marks, stars and sub-tasks that are not indented', () => {
    const { tasks, warnings } = read(plan);
    expect(tasks.map(({ title, status }) => `${title} ${status}`)).toEqual([
      'Bake running',
      'Knead todo',
      'Taste todo',
      'Slice todo',
    ]);
    expect([batchesOf(tasks).flat(), warnings]).toEqual([['1.1', '1.2.1', '1.2', '1'], []]);
  });

  test('only marks that Kiro knows are written', () => {
    expect(mark('t.md', plan, { 1: 'skipped', 1.2: 'running' })).toBe(
      plan.replace('[-]', '[ ]').replace('[ ]\\*', '[-]\\*'),
    );
  });

  test('a new task comes after the last sub-task', () => {
    expect(editTasks('t.md', plan, { kind: 'add', title: 'Sell' })).toBe(`${plan}- [ ] 2. Sell\n`);
  });

  test('its folder tells it from another numbered list', () => {
    expect(
      ['.kiro/specs/a/tasks.md', 'tasks.md'].map((name) => readTasks(name, '- [-] 1. A').tasks[0]?.status),
    ).toEqual(['running', 'skipped']);
  });
});

describe('Spec Kit', () => {
  const LIST = ['## Phase 1', '- [ ] T001 Dig', '- [ ] T002B [P] Plant', '- [ ] T003-MIN Water', ''];

  test('checklists hold no tasks, and give one warning together', () => {
    const file = read(
      ...LIST,
      '## Review checklist',
      '- [ ] Paths are given',
      '- [x] T001 is small',
      '## Notes',
      '- [ ] SC-001: Fast',
    );
    expect(file.tasks.map(({ id }) => id)).toEqual(['T001', 'T002B', 'T003-MIN']);
    expect(file.warnings).toEqual([{ line: 7, message: expect.stringMatching(/checklist.*lines 8, 10/) }]);
  });

  test.each([
    ['- **Story 2**: can start after Phase 1 (T001-T003)', 0],
    ['- Models before services', 0],
    ['- US1 → US2', 0],
    ['- T001, T002B can run in parallel', 0],
    ['```\nTask: T001 "Dig"\n```', 0],
    ['- T001 had better wait for the rain', 1],
    ['- T001 depends on T099', 1],
  ])('%j gives %i warnings', (line, count) => {
    expect(read(...LIST, '## Dependencies', line).warnings).toHaveLength(count);
  });
});

describe('what is not seen', () => {
  test.each([
    ['\x1b[1;32m- [', ' ', '] Feed \x1b[4mhens\x1b[m'],
    ['- [\x1b[31m', ' ', '\x1b[0m] Feed hens'],
    ['- [', '&#xA0;', '] Feed&nbsp;hens'],
    ['-&nbsp;[', '&#160;', ']&nbsp;Feed hens'],
    ['\u200B- [', '\u00A0', '] Feed hens'],
    ['- \\[', ' ', '\\] Feed hens'],
  ])('%j%j%j is a task, and keeps it when marked', (before, box, after) => {
    const source = (inside: string) => `\uFEFF- [ ] Wake\r\n${before}${inside}${after}\r\n`;
    expect(read(source(box))).toMatchObject({ tasks: [{}, { title: 'Feed hens', status: 'todo' }], warnings: [] });
    expect(mark('t.md', source(box), { 'feed-hens': 'done' })).toBe(source('x'));
  });

  test('a reference in code is what the task is about', () => {
    expect(read('- [ ] `&nbsp;` is shown').tasks[0]?.title).toBe('`&nbsp;` is shown');
  });
});

describe('a line that looks like a task', () => {
  test.each([
    ['- [xx] Sweep', 'box on this line'],
    ['- [done] Sweep', 'box on this line'],
    ['- ( ) Sweep', 'box on this line'],
    ['- [ Sweep', 'box on this line'],
    ['☐ Sweep', 'box on this line'],
    ['- **[ ]** Sweep', 'box on this line'],
    ['  - [o] 1.1 Sweep', 'box on this line'],
    ['- [ ]', 'no title'],
    ['- [ ] 02:', 'no title'],
    ['- Sweep', 'no box'],
    ['\nTASK-2: Sweep', 'no box'],
    ['\n> - [ ] Sweep', 'quote'],
    ['\n<!-- - [ ] Sweep -->', 'comment'],
    ['\n| [ ] | Sweep |', 'table'],
    ['## US-002: Sweep', 'heading'],
    ['## Out of scope\n- [ ] Sweep', 'out of scope'],
    ['## Exit criteria\n- [ ] 02: Sweep', 'criteria'],
    ['```\n- [ ] Sweep', 'never closed'],
  ])('%j is warned about', (lines, cause) => {
    expect(read('- [ ] 01: Mop', lines).warnings).toMatchObject([{ message: expect.stringContaining(cause) }]);
  });

  test('boxes in code give one warning, which lists their lines', () => {
    expect(read('- [ ] Mop', '', '```', '- [ ] A', '- [ ] B', '```').warnings).toEqual([
      { line: 4, message: expect.stringMatching(/code fence.*line 5/) },
    ]);
  });

  test.each([
    '## Exit criteria\n- [ ] Clean',
    '## Notes\n- Soap is low\n- [P] means parallel',
    '- [2026-01-02] Began',
    '  - [ ] Rinse',
  ])('%j is not one', (lines) => {
    expect(read('- [ ] 01: Mop', lines).warnings).toEqual([]);
  });
});
