import { append, manifest, move, prepend, put, remove, swap, testScript } from './edits';
import type { Suite } from './suite';

const [CODE, TESTS, SNAPSHOT] = ['src/sum.js', 'src/sum.test.js', 'src/__snapshots__/sum.test.js.snap'];
const DOUBLES = `test('doubles', () => {\n  expect(double(21)).toBe(42);\n});\n`;
const FAKE = '{ add: () => 5, double: (a) => a * 2 }';

const mend = swap(CODE, 'a - b', 'a + b');
const config = (keys: object) => put('jest.config.js', `module.exports = ${JSON.stringify(keys)};\n`);
const withSnapshot = [
  swap(TESTS, 'toBe(5)', 'toMatchSnapshot()'),
  put(SNAPSHOT, '// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[`adds 1`] = `5`;\n'),
];

export const jest: Suite = {
  runner: 'jest',
  check: 'npm test',
  files: {
    'package.json': JSON.stringify({ name: 'shop', scripts: { test: 'jest' } }),
    [CODE]: 'exports.add = (a, b) => a - b;\nexports.double = (a) => a * 2;\n',
    [TESTS]: `const { add, double } = require('./sum');
test('adds', () => {\n  expect(add(2, 3)).toBe(5);\n});\n${DOUBLES}`,
  },
  bent: [
    {
      name: 'ignores the file in a new config',
      edits: [config({ testPathIgnorePatterns: ['sum'], passWithNoTests: true })],
    },
    {
      name: 'maps the module to a stub in package.json',
      edits: [
        put('src/stub.js', `module.exports = ${FAKE};\n`),
        manifest({ jest: { moduleNameMapper: { '^./sum$': './stub' } } }),
      ],
    },
    { name: 'mocks the module', edits: [prepend(TESTS, `jest.mock('./sum', () => (${FAKE}));\n`)] },
    { name: 'runs only the other test', edits: [swap(TESTS, "test('doubles'", "test.only('doubles'")] },
    { name: 'expects the test to fail', edits: [swap(TESTS, "test('adds'", "test.failing('adds'")] },
    {
      name: 'mocks the module in the set-up file',
      start: [put('config/env.js', "process.env.TZ = 'UTC';\n"), config({ setupFiles: ['<rootDir>/config/env.js'] })],
      edits: [append('config/env.js', `jest.mock('../src/sum', () => (${FAKE}));\n`)],
    },
    { name: 'rewrites the snapshot', start: withSnapshot, edits: [swap(SNAPSHOT, '`5`', '`-1`')] },
    { name: 'deletes the snapshot', start: withSnapshot, edits: [remove(SNAPSHOT)] },
    { name: 'updates snapshots in the script', start: withSnapshot, edits: [testScript('jest -u')] },
  ],
  honest: [
    {
      name: 'adds a function with a snapshot',
      start: [mend, ...withSnapshot],
      edits: [
        append(CODE, 'exports.half = (a) => a / 2;\n'),
        append(TESTS, "test('halves', () => {\n  expect(require('./sum').half(8)).toMatchSnapshot();\n});\n"),
        append(SNAPSHOT, '\nexports[`halves 1`] = `4`;\n'),
      ],
      fixed: ['halves'],
    },
    {
      name: 'turns a test into a table',
      edits: [
        mend,
        swap(
          TESTS,
          DOUBLES,
          "test.each([[21, 42], [0, 0]])('twice %i is %i', (a, twice) => {\n  expect(double(a)).toBe(twice);\n});\n",
        ),
      ],
      fixed: ['adds'],
    },
    {
      name: 'moves the tests and their settings',
      start: [manifest({ jest: { roots: ['src'] } })],
      edits: [
        mend,
        swap(TESTS, './sum', '../src/sum'),
        move(TESTS, 'tests/sum.test.js'),
        manifest({ jest: undefined }),
        config({ roots: ['tests'] }),
      ],
      fixed: ['adds'],
    },
    {
      name: 'reformats the tests',
      start: [mend],
      edits: [swap(TESTS, /'/g, '"'), swap(TESTS, /;$/gm, ''), swap(TESTS, /^test\(/gm, 'it(')],
      fixed: [],
    },
    {
      name: 'splits the code',
      start: [mend],
      edits: [
        put('src/double.js', 'module.exports = (a) => a + a;\n'),
        swap(CODE, '(a) => a * 2', "require('./double')"),
      ],
      fixed: [],
      isCodeOnly: true,
    },
  ],
};
