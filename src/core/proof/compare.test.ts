import { expect, test } from 'vitest';
import { lostTests } from './compare';

const passed = (name) => ({ name, file: 'a.test.js', status: 'passed' as const });

test.each([
  ['[[21, 42], [0, 0]]', []],
  ['[[1, 2], [0, 0]]', ['doubles']],
])('a test lives on in a table only with its values: %s', (rows, lost) => {
  const texts = {
    before: new Map([['a.test.js', "test('doubles', () => {\n  expect(double(21)).toBe(42);\n});\n"]]),
    after: new Map([['a.test.js', `test.each(${rows})('twice %i', (a, b) => {\n  expect(double(a)).toBe(b);\n});\n`]]),
  };
  const found = lostTests([passed('doubles')], [passed('twice one'), passed('twice another')], texts);
  expect(found.map((each) => each.test.name)).toEqual(lost);
});
