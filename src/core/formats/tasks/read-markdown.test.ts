import { describe, expect, test } from 'vitest';
import { readTasks, type TaskFile } from './index';

const read = (...lines: string[]): TaskFile => readTasks('tasks.md', lines.join('\n'));
const titles = (file: TaskFile): string[] => file.tasks.map((task) => task.title);
const edges = (file: TaskFile): string =>
  file.tasks.flatMap(({ id, needs }) => needs.map((need) => `${need}>${id}`)).join(' ');
const FOUR = ['- [ ] 01: A', '- [ ] 02: B', '- [ ] 03: C', '- [ ] 04: D', ''];

describe('a task line', () => {
  test.each([
    ['- [ ] 01 — Set up -> `tasks/01.md`', { id: '01', title: 'Set up', file: 'tasks/01.md' }],
    ['* [X] 2b: Set up → [notes](a.md)', { id: '2b', title: 'Set up', file: 'a.md', status: 'done' }],
    ['- [~] **US-003**: Set up', { id: 'US-003', title: 'Set up', status: 'running' }],
    ['- [!] **1.10: Set up**', { id: '1.10', title: 'Set up', status: 'failed' }],
    ['- [-] T001 [P] Set up', { id: 'T001', title: 'Set up', status: 'skipped' }],
    ['- [ ] Task 7 - Set up (timeout: 10m)', { id: '7', title: 'Set up', timeoutMs: 600_000 }],
    ['- [ ] A: Set up timeout: 600s', { id: 'A', title: 'Set up', timeoutMs: 600_000 }],
    ['- [ ] 01: Set up\n  timeout: 3600000', { timeoutMs: 3_600_000, text: '' }],
    ['- [ ] 01: Set up\ntimeout: 1h', { timeoutMs: 3_600_000 }],
    ['- [ ] TASK-3: Set up {agent: agent-1, status: in_progress}', { title: 'Set up' }],
    ['- [ ] [Set up](tasks/04-setup.md)', { id: '04', title: 'Set up', file: 'tasks/04-setup.md' }],
    ['1. [05-setup.md](05-setup.md) - Set up', { id: '05', title: 'Set up', status: 'todo' }],
    ['-[] Set up', { id: 'set-up', status: 'todo' }],
    ['## TASK-5: Exit criteria', { id: 'TASK-5', title: 'Exit criteria' }],
    ['- [ ] 01 — Write README.md → `01.md`', { title: 'Write README.md', file: '01.md' }],
    ['- [ ] Port it (requires Python3)', { title: 'Port it (requires Python3)' }],
    ['- [ ] 404 page', { id: '404-page', title: '404 page' }],
    ['- [ ] A page that depends on cookies', { title: 'A page that depends on cookies', needs: [] }],
    ['- [ ] Rename `a.md` -> `b.md`', { title: 'Rename `a.md` -> `b.md`' }],
    ['- [ ] T002 Add the model in\n  src/user.ts', { title: 'Add the model in src/user.ts' }],
    ['- [ ] 01: Set up\n  Use pnpm.\n  - [ ] lint', { title: 'Set up', text: 'Use pnpm.\n- [ ] lint' }],
  ])('%j', (source, expected) => {
    expect(read(source)).toMatchObject({ tasks: [expected], warnings: [] });
  });

  test('bare numbers are ids where the list counts up', () => {
    expect(read('- [ ] 9 nine', '- [ ] 10 ten').tasks.map(({ id }) => id)).toEqual(['9', '10']);
  });

  test('list numbers are ids only once a dependency uses them', () => {
    expect(read('1. [ ] One', '2. [ ] Two').tasks[0]?.id).toBe('one');
    expect(edges(read('1. [ ] One', '2. [ ] Two', '', '1 -> 2'))).toBe('1>2');
  });
});

describe('what is not a task', () => {
  test.each([
    ['a fence', '```md\n- [ ] no\n```'],
    ['a comment', '<!--\n- [ ] no\n-->'],
    ['a quote', '> - [ ] no'],
    ['exit criteria', '## Exit Criteria\n### Backend\n- [ ] no'],
    ['criteria without ##', 'EXIT CRITERIA\n\nIt is complete when:\n- [ ] no'],
    ['bold criteria', '**Acceptance criteria:**\n- [ ] no'],
    ['criteria in a list', '- Acceptance criteria\n  - [ ] no'],
    ['a date', '- [2026-01-02] no'],
    ['a link', '- [x](https://example.com)'],
    ['a legend', '[ ] todo, [~] in progress, [x] done'],
  ])('%s', (_, text) => {
    expect(titles(read(text, '', '## Tasks', '- [ ] yes', '', text))).toEqual(['yes']);
  });

  test('criteria inside a task end with that task', () => {
    const file = read('- [ ] 1: A', '  Acceptance criteria:', '  - [ ] 1.1: fast', '- [ ] 2: B');
    expect(titles(file)).toEqual(['A', 'B']);
  });
});

describe('dependency lines', () => {
  test.each([
    ['1 -> 2, 3', '01>02 01>03'],
    ['- 1, 2 → 4 (after 3)', '01>04 02>04'],
    ['1->2-->3', '01>02 02>03'],
    ['2 <- 1', '01>02'],
    ['4 Depends On 1 and 2\n4 also depends on 3', '01>04 02>04 03>04'],
    ['3, 4 depend on **2**.', '02>03 02>04'],
    ['2, 3 must be done before 4', '02>04 03>04'],
    ['Task 3 depends on all previous', '01>03 02>03'],
    ['4 depends on 1-3', '01>04 02>04 03>04'],
    ['2 depends on 1 - it reads the schema', '01>02'],
    ['1 depends on\n2 depends on none\n3 requires #2', '02>03'],
    ['Critical path: 1 -> 4; 2 -> 3', '02>03 01>04'],
    ['```mermaid\ngraph TD\n  1[One] --> 2[Two]\n```', '01>02'],
    ['1 -> 2\n---', '01>02'],
  ])('%j', (lines, expected) => {
    for (const heading of ['## Dependencies', 'dependencies:', '**Dependencies**']) {
      const file = read(...FOUR.slice(0, 4), heading, lines);
      expect([edges(file), file.warnings]).toEqual([expected, []]);
    }
  });

  test.each([
    '- [ ] 05: E (depends on 1, 2)',
    '- [ ] 05: E — depends on: 01, 02',
    '- [ ] 05: E -> `e.md` (blocked by 1 and 2)',
    '- [ ] 05: E\n  - **Depends on:** 1, 2',
    '- [ ] 05: E\n  Depends on:\n  - 1\n  - 2',
    '- [ ] 05: E\n  depends_on: [A, "02"]',
  ])('on the task: %j', (lines) => {
    expect(read(...FOUR, lines).tasks[4]).toMatchObject({ title: 'E', text: '', needs: ['01', '02'] });
  });

  test('arrows in prose that name no task are passed over', () => {
    expect(read(...FOUR, '## Notes', '- v1 -> v2').warnings).toEqual([]);
  });

  test.each([['2 -> 1\n3 -> 2'], ['1 -> None\n2 -> 1\n3 -> 2']])('offers to flip %j', (lines) => {
    const source = [...FOUR, 'Dependencies', lines].join('\n');
    expect(read(source)).toMatchObject({ looksReversed: true, warnings: [{ line: 7 }] });
    const flipped = readTasks('tasks.md', source, { flip: true });
    expect([edges(flipped), flipped.warnings]).toEqual(['01>02 02>03', []]);
  });
});

describe('nothing is dropped in silence', () => {
  test.each([
    ['Dependencies\n2 depends on 9', 7, 'Unknown id "9"'],
    ['Dependencies\nauth should probably go first', 7, 'not understood'],
    ['4 somehow depends on most of it', 6, 'not understood'],
    ['- [ ] 05: E\n  Depends on: the design', 7, 'Unknown id "the design"'],
    ['- [ ] 2: Other', 6, 'Duplicate id "02"'],
    ['- [ ] 05: E\n  timeout: soon', 7, 'timeout "soon"'],
    ['- [?] 05: E', 6, 'status "[?]"'],
    ['```\n- [ ] 05: E', 6, 'never closed'],
    ['<!--\n- [ ] 05: E', 6, 'never closed'],
    ['- [x] 05: E\n  - [ ] step', 7, 'will not be run'],
  ])('%j', (lines, line, cause) => {
    expect(read(...FOUR, lines).warnings).toEqual([{ line, message: expect.stringContaining(cause) }]);
  });

  test.each(['', '# Plan\n\n- an idea', '## Exit criteria\n- [x] passes'])('no tasks in %j', (source) => {
    expect(() => read(source)).toThrow('No tasks found in tasks.md');
  });

  test('a cycle is refused with its line and path', () => {
    expect(() => read(...FOUR, 'Dependencies', '1 -> 2 -> 3', '3 -> 1')).toThrow(/^Line 8: .*01 -> 02 -> 03 -> 01/);
  });
});

describe('kinds of file', () => {
  test('a data file with a heading per task', () => {
    const file = read(
      '# Shop',
      '## TASK-1: Cart',
      '**Depends on:** None',
      '**Status:** completed',
      '## TASK-2: Pay',
      '**Depends on:** TASK-1',
      '',
      '### Acceptance Criteria',
      '- [ ] Takes cards',
    );
    expect(file).toMatchObject({
      objective: 'Shop',
      tasks: [
        { id: 'TASK-1', status: 'done' },
        { id: 'TASK-2', needs: ['TASK-1'], text: '### Acceptance Criteria\n- [ ] Takes cards', line: 5 },
      ],
    });
  });

  test('a PRD gives its checklist, or else its stories', () => {
    const prd = ['# PRD', '## 1. Overview', '### US-001: Sign in', '**Acceptance Criteria:**', '- [ ] Fast'];
    expect(titles(read(...prd))).toEqual(['Sign in']);
    expect(titles(read(...prd, '## Checklist', '- [ ] Build it'))).toEqual(['Build it']);
  });

  test('a section with the id of a listed task tells more about it', () => {
    const file = read('- [ ] TASK-1: A', '- [ ] TASK-2: B', '## TASK-2: B', 'Depends on: TASK-1', 'Be brief.');
    expect(file.tasks).toMatchObject([{}, { needs: ['TASK-1'], text: 'Be brief.' }]);
  });

  test('Spec Kit stays in order though a task names a prerequisite', () => {
    const file = read(
      '---',
      'description: "Task list"',
      '---',
      '## Phase 1: Setup',
      '- [ ] T001 Scaffold',
      '- [ ] T002 [P] Lint',
      '## Phase 2: Story',
      '- [ ] T003 [US1] Model (depends on T001)',
    );
    expect(file.tasks.map(({ waitsFor }) => waitsFor)).toEqual([[], ['T001'], ['T001', 'T002']]);
  });

  test('nested boxes with ids are tasks that come before their parent', () => {
    const file = read('- [ ] 1. Parent', '  - [ ] 1.1 One', '  - [ ] 1.10 Ten', '- [ ] 2. Next');
    expect(file.tasks.map(({ waitsFor }) => waitsFor)).toEqual([['1.1', '1.10'], [], ['1.1'], ['1']]);
  });
});

test('a long number after "after" is an id, unless it is more likely a year', () => {
  const file = read(
    '- [ ] 7: Old rates (after 2024)',
    '- [ ] 1500: A',
    '- [ ] 2024: B (after 1500)',
    '- [ ] 2025: C (after 2024)',
  );
  expect(titles(file)).toEqual(['Old rates (after 2024)', 'A', 'B', 'C']);
  expect(edges(file)).toBe('1500>2024 2024>2025');
});
