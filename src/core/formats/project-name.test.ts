import { expect, test } from 'vitest';
import { folderNameOf } from './project-name';

test.each([
  ['  My   recipe\tbook ', 'My recipe book'],
  ['Cafe\u0301 menu', 'Café menu'],
  ['日本語のアプリ', '日本語のアプリ'],
  ['Income/expenses 2027', 'Income-expenses 2027'],
  ['../../etc', 'etc'],
  ['C:\\work', 'C--work'],
  ['.git', 'git'],
  ['--help', 'help'],
  ['example.com...', 'example.com'],
  ['Quiz: who said "it"? [draft]*', 'Quiz who said it (draft)'],
  ['Console', 'Console'],
])('%j gets the folder %j', (typed, folder) => {
  expect(folderNameOf(typed)).toEqual({ folder });
});

test.each([
  ['', 'a letter or a digit'],
  ['..', 'a letter or a digit'],
  ['/?*', 'a letter or a digit'],
  ['con', 'Windows keeps'],
  ['NUL.txt', 'Windows keeps'],
  ['Com1.', 'Windows keeps'],
  ['a'.repeat(61), 'up to 60'],
])('%j is refused', (typed, words) => {
  expect(folderNameOf(typed)).toEqual({ problem: expect.stringContaining(words) });
});
