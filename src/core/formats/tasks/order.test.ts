import { expect, test } from 'vitest';
import { LIMITS } from '../../limits';
import { batchesOf, readTasks } from './index';

const boxes = (count: number): string => Array.from({ length: count }, (_, at) => `- [ ] ${at + 1}: Task\n`).join('');

test('with no stated order an open task waits for the open one above it', () => {
  const source = '- [x] a\n- [!] b\n- [x] c\n- [-] d\n- [ ] e';
  const { tasks } = readTasks('t.md', source);
  expect(tasks.at(-1)).toMatchObject({ needs: [], waitsFor: ['b'] });
  expect(batchesOf(tasks)).toEqual([['b'], ['e']]);
  expect(batchesOf(readTasks('t.md', source, { independent: true }).tasks)).toEqual([['b', 'e']]);
});

test('a stated order leaves the other tasks free', () => {
  const { tasks } = readTasks('t.md', `${boxes(4)}\nDependencies\n2 -> 3\n1 -> 4`);
  expect(batchesOf(tasks)).toEqual([
    ['1', '2'],
    ['3', '4'],
  ]);
});

test('a dependency on an unknown id alone does not set all tasks free', () => {
  expect(batchesOf(readTasks('t.md', `${boxes(2)}\nDependencies\n9 -> 2`).tasks)).toEqual([['1'], ['2']]);
});

test('a chain as long as the limit is read, and refused once it is closed', () => {
  const chain = Array.from({ length: LIMITS.tasks - 1 }, (_, at) => `${at + 1} depends on ${at + 2}\n`);
  const source = `${boxes(LIMITS.tasks)}\nDependencies\n${chain.join('')}`;
  expect(batchesOf(readTasks('t.md', source).tasks)).toHaveLength(LIMITS.tasks);
  expect(() => readTasks('t.md', `${source}10000 depends on 1`)).toThrow(/^Line 20002: .*cycle.*…/);
});

test('refuses a file beyond the limits', () => {
  expect(() => readTasks('t.md', boxes(LIMITS.tasks + 1))).toThrow('more than 10,000 tasks');
  expect(() => readTasks('t.md', boxes(200_000))).toThrow('more than 10,000 tasks');
  expect(() => readTasks('t.md', 'é'.repeat(LIMITS.taskFileBytes / 2 + 1))).toThrow('larger than 5 MB');
  const groups = Array.from({ length: 3000 }, (_, id) => ({ id, parallel_group: id % 2 }));
  expect(() => readTasks('t.json', JSON.stringify(groups))).toThrow('1,000,000 links');
});
