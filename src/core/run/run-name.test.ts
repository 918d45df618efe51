import { expect, test } from 'vitest';
import { checkWords } from './command-words';
import { titleOf, titleOfTasks } from './run-name';

test.each([
  ['Add a search box\n\nIt looks through titles.', 'Add a search box'],
  ['# Task\r\n\r\nAdd a\tsearch box', 'Add a search box'],
  ['Plan', 'Plan'],
  [`${'Search everything, '.repeat(9)}`, 'Search everything, Search everything, Search everything, Search…'],
  ['😀'.repeat(50), `${'😀'.repeat(35)}…`],
])('%j names its run %j', (asked, name) => expect(titleOf(asked)).toBe(name));

test.each([
  [['Schema', 'Search'], 'A shop', 'A shop'],
  [['Schema', 'Search', 'Pay'], 'Tasks', 'Schema and 2 more tasks'],
  [['Schema'], undefined, 'Schema'],
  [[], undefined, ''],
])('the tasks %j under %j name their run %j', (titles, heading, name) =>
  expect(titleOfTasks(titles, heading)).toBe(name),
);

test('no two checks share a name', () => {
  const checks = ['tests', 'other', 'custom'].map((name, at) => ({ name, command: `sh ${at}` }));
  expect(checks.map(({ command }) => checkWords(checks, command))).toEqual(['Tests', 'Your check 1', 'Your check 2']);
});
