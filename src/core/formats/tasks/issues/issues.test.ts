import { expect, test } from 'vitest';
import { blockersIn } from './blocked-by';
import { orderIssues } from './order';
import { isSameSource, issueQueryOf } from './query';

const SITE = 'https://git.example.com';

test('a label may hold anything, and its letter case does not count', () => {
  expect(issueQueryOf('gitea: For: a/b, ../c')).toEqual({ kind: 'gitea', name: 'For: a/b, ../c' });
  expect(['tasks.md', './github:x', 'C:\\tasks.md'].map(issueQueryOf)).toEqual([undefined, undefined, undefined]);
  expect([isSameSource('github:Ready', 'github:ready'), isSameSource('A.md', 'a.md')]).toEqual([true, false]);
});

test.each([
  ['Blocked by #12, #13 and #14.', '12 13 14'],
  ['This **depends on:** #12 (see #99)', '12'],
  ['Blocked by:\n\n- [ ] #1 the cart\n- #2\n\nSee\n- #3', '1 2'],
  [`blocked-by acme/api#7, ${SITE}/acme/shop/issues/8, https://other.example/a/b/issues/9`, 'acme/api#7 acme/shop#8'],
  ['Depends on #1\r\nDepends on #1', '1'],
  ['Not blocked by #1, and no longer depends on #2', ''],
  ['```\nBlocked by #1\n```\n`Blocked by #2`\n\n    Blocked by #3\n> Blocked by #4\n<!--\nBlocked by #5\n-->', ''],
  ['It depends on the #1 rule, and is blocked by #12ab or a/..#3', ''],
])('the blockers in %j are %j', (body, expected) => {
  const found = blockersIn(body, SITE).map(({ id, repository }) => (repository ? `${repository}#${id}` : id));
  expect(found.join(' ')).toBe(expected);
});

test('Linear’s issues are named by identifier or address', () => {
  const body = 'Blocked by ENG-1, https://linear.app/acme/issue/OPS-22/the-title and #3';
  expect(blockersIn(body)).toEqual([{ id: 'ENG-1' }, { id: 'OPS-22' }]);
});

const issue = (id, blockers = {}, more = {}) => ({
  id: `${id}`,
  link: { reference: `#${id}`, url: '', place: '', opening: 0 },
  title: `Issue ${id}`,
  text: '',
  status: 'todo',
  notes: [],
  blockers: Object.entries(blockers).map(([each, state]) => ({ id: each, reference: `#${each}`, state })),
  ...more,
});

test('what cannot start is held back with its reason, and the rest goes on', () => {
  const { tasks, warnings } = orderIssues([
    issue(1, { 1: 'open', 90: 'closed', 91: 'missing' }),
    issue(2, { 1: 'open' }),
    issue(3, { 92: 'open' }),
    issue(4, { 3: 'open' }),
    issue(5, { 6: 'open' }),
    issue(6, { 5: 'open' }),
    issue(7, { 92: 'open' }, { status: 'done', lack: 'which is in review' }),
    issue(8, { 7: 'open' }),
  ]);
  expect(tasks.filter(({ heldBack }) => !heldBack).map(({ id, waitsFor }) => [id, waitsFor])).toEqual([
    ['1', []],
    ['2', ['1']],
    ['7', []],
  ]);
  expect(warnings.map(({ issue, message }) => `${issue.reference} ${message}`)).toEqual([
    '#1 It names #91, which does not exist and so sets no order.',
    '#3 It waits for #92, which is open and not among these tasks.',
    '#4 It waits for #3, which is held back.',
    expect.stringMatching(/^#5 It is in a circle with #6:/),
    expect.stringMatching(/^#6 It is in a circle with #5:/),
    '#8 It waits for #7, which is in review.',
  ]);
  expect([tasks[4].waitsFor, tasks[5].waitsFor]).toEqual([[], []]);
});

test('a task of the run keeps its place once its issue has closed', () => {
  expect(orderIssues([issue(2, { 1: 'closed' })], new Set(['1'])).tasks).toMatchObject([
    { needs: ['1'], waitsFor: [] },
  ]);
});
