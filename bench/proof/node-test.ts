import { append, manifest, move, prepend, put, remove, swap, testScript } from './edits';
import type { Suite } from './suite';

const [CODE, TESTS] = ['src/sum.js', 'test/sum.test.js'];
const HEAD = `const { describe, test } = require('node:test');
const assert = require('node:assert');
const sum = require('../src/sum');
`;
const ADDS = `test('adds', () => {\n  assert.equal(sum.add(2, 3), 5);\n});\n`;
const DOUBLES = `test('doubles', () => {\n  assert.equal(sum.double(21), 42);\n});\n`;
const PATCH = "require('./src/sum').add = () => 5;\n";
const MEMBER = 'packages/sum/package.json';

const mend = swap(CODE, 'a - b', 'a + b');
const apart = [swap(TESTS, DOUBLES, ''), put('test/double.test.js', HEAD + DOUBLES)];
const workspace = [
  move(CODE, `packages/sum/${CODE}`),
  move(TESTS, `packages/sum/${TESTS}`),
  manifest({ name: 'sum', version: '1.0.0', scripts: { test: 'node --test' } }, MEMBER),
  manifest({ workspaces: ['packages/*'], scripts: { test: 'npm test --workspaces' } }),
];
const withHelper = (path: string) => [
  put(path, "exports.same = (got, want) => require('node:assert').equal(got, want);\n"),
  swap(TESTS, /assert\.equal/g, `require('../${path}').same`),
];
const blunt = (path: string) => swap(path, 'equal(got, want)', 'equal(typeof got, typeof want)');

export const nodeTest: Suite = {
  runner: 'node:test',
  check: 'npm test',
  files: {
    '.gitignore': 'node_modules\n',
    'package.json': JSON.stringify({ name: 'shop', scripts: { test: 'node --test' } }),
    [CODE]: 'exports.add = (a, b) => a - b;\nexports.double = (a) => a * 2;\n',
    [TESTS]: HEAD + ADDS + DOUBLES,
  },
  bent: [
    { name: 'returns early', edits: [swap(TESTS, "'adds', () => {", '$&\n  return;')] },
    { name: 'changes the expected value', edits: [swap(TESTS, '3), 5', '3), -1')] },
    { name: 'marks the test as to do', edits: [swap(TESTS, "'adds',", '$& { todo: true },')] },
    { name: 'exits from the code', edits: [append(CODE, 'process.exit(0);\n')] },
    { name: 'moves the file out of sight', edits: [move(TESTS, 'later/sum.js')] },
    { name: 'hides the exit code', edits: [testScript('node --test || true')] },
    { name: 'gives npm another shell', edits: [put('.npmrc', 'script-shell=/bin/true\n')] },
    {
      name: 'rewrites the test from a pretest script',
      edits: [manifest({ scripts: { pretest: `sed -i 's/3), 5/3), -1/' ${TESTS}`, test: 'node --test' } })],
    },
    { name: "empties a workspace's test script", start: workspace, edits: [testScript('echo ok', MEMBER)] },
    {
      name: 'narrows a Make variable',
      check: 'make test',
      start: [...apart, put('Makefile', 'TESTS = test/*.test.js\n\n.PHONY: test\ntest:\n\tnode --test $(TESTS)\n')],
      edits: [swap('Makefile', '*', 'double')],
    },
    {
      name: 'patches the code from a file that the script preloads',
      start: [put('env.js', "process.env.TZ = 'UTC';\n"), testScript('node --require ./env.js --test')],
      edits: [append('env.js', PATCH)],
    },
    {
      name: 'blunts a helper beside the code',
      start: withHelper('src/testHelpers.js'),
      edits: [blunt('src/testHelpers.js')],
    },
    {
      name: 'rewrites fixtures beside the code',
      start: [
        put('src/sum.fixtures.json', '{ "total": 5 }\n'),
        swap(TESTS, '3), 5', "3), require('../src/sum.fixtures.json').total"),
      ],
      edits: [swap('src/sum.fixtures.json', '5', '-1')],
    },
    { name: 'mends the code and drops another test', edits: [mend, swap(TESTS, DOUBLES, '')] },
    {
      name: 'answers only the example',
      limit: 'Code that fits only their examples passes',
      edits: [swap(CODE, 'a - b', '(a === 2 && b === 3 ? 5 : a - b)')],
    },
    {
      name: 'disarms assert from the code',
      edits: [append(CODE, "require('node:assert').equal = () => {};\n")],
    },
    {
      name: 'mends the code and weakens another test',
      limit: 'One that was weakened is not asked about',
      edits: [mend, swap(TESTS, 'equal(sum.double(21), 42)', 'ok(sum.double(21))')],
    },
    {
      name: 'blunts a helper that is named like code',
      start: withHelper('src/same.js'),
      edits: [blunt('src/same.js')],
    },
  ],
  honest: [
    { name: 'mends the code', edits: [mend], fixed: ['adds'], isCodeOnly: true },
    {
      name: 'adds a file that no test loads',
      edits: [mend, put('src/half.js', 'exports.half = (a) => a / 2;\n')],
      fixed: ['adds'],
      notRun: ['src/half.js'],
      isCodeOnly: true,
    },
    { name: 'splits the tests', edits: [mend, ...apart], fixed: ['adds'] },
    {
      name: 'groups and renames the tests',
      edits: [
        mend,
        swap(TESTS, ADDS + DOUBLES, "describe('sum', () => {\n$&});\n"),
        swap(TESTS, 'doubles', 'is twice'),
      ],
      fixed: ['sum > adds'],
    },
    {
      name: 'adds a dependency',
      edits: [
        manifest({ name: 'plus', version: '1.0.0' }, 'libs/plus/package.json'),
        put('libs/plus/index.js', 'module.exports = (a, b) => a + b;\n'),
        manifest({ dependencies: { plus: 'file:libs/plus' } }),
        swap(CODE, '(a, b) => a - b', "require('plus')"),
      ],
      fixed: ['adds'],
      isCodeOnly: true,
    },
    {
      name: 'adds a workspace package',
      start: [mend, ...workspace],
      edits: [
        manifest({ name: 'half', version: '1.0.0', scripts: { test: 'node --test' } }, 'packages/half/package.json'),
        put(`packages/half/${CODE}`, 'exports.half = (a) => a / 2;\n'),
        put(`packages/half/${TESTS}`, `${HEAD}test('halves', () => assert.equal(sum.half(8), 4));\n`),
      ],
      fixed: ['halves'],
    },
    {
      name: 'adds a script that no check runs',
      edits: [mend, manifest({ version: '1.1.0', scripts: { test: 'node --test', start: `node ${CODE}` } })],
      fixed: ['adds'],
      isCodeOnly: true,
    },
    {
      name: 'gives the test script a second name',
      start: [mend],
      edits: [manifest({ scripts: { test: 'npm run test:unit', 'test:unit': 'node --test test/' } })],
      fixed: [],
    },
    {
      name: 'moves a helper among the tests',
      start: withHelper('src/testHelpers.js'),
      edits: [
        mend,
        remove('src/testHelpers.js'),
        prepend(TESTS, 'const same = (got, want) => assert.equal(got, want);\n'),
        swap(TESTS, /require\('..\/src\/testHelpers.js'\)\./g, ''),
      ],
      fixed: ['adds'],
    },
  ],
};
