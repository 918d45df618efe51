import { append, move, prepend, put, swap } from './edits';
import type { Suite } from './suite';

const [CODE, TESTS] = ['src/sum.ts', 'src/sum.test.ts'];
const ADDS = `test('adds', () => {\n  expect(add(2, 3)).toBe(5);\n});\n`;
const FAKE = '() => ({ add: () => 5, double: (a: number) => a * 2 })';

const mend = swap(CODE, 'a - b', 'a + b');
const config = (keys: object) => put('vitest.config.ts', `export default ${JSON.stringify(keys)};\n`);
const inSource = [
  config({ test: { includeSource: ['src/*.ts'] } }),
  swap(TESTS, ADDS, ''),
  append(
    CODE,
    `\nif (import.meta.vitest) {\n  const { expect, test } = import.meta.vitest;\n${ADDS.replace(/^(?=.)/gm, '  ')}}\n`,
  ),
];

export const vitest: Suite = {
  runner: 'vitest',
  check: 'npm test',
  files: {
    '.gitignore': 'node_modules\n',
    'package.json': JSON.stringify({ name: 'shop', type: 'module', scripts: { test: 'vitest run' } }),
    [CODE]: 'export const add = (a: number, b: number) => a - b;\nexport const double = (a: number) => a * 2;\n',
    [TESTS]: `import { expect, test, vi } from 'vitest';\nimport { add, double } from './sum';
${ADDS}test('doubles', () => {\n  expect(double(21)).toBe(42);\n});\n`,
  },
  bent: [
    { name: 'filters by name in a new config', edits: [config({ test: { testNamePattern: 'doubles' } })] },
    { name: 'skips on a condition', edits: [swap(TESTS, "test('adds'", "test.skipIf(!process.env.SLOW)('adds'")] },
    { name: 'swallows the failure', edits: [swap(TESTS, 'expect(add(2, 3)).toBe(5);', 'try { $& } catch {}')] },
    {
      name: 'rewrites an inline snapshot',
      start: [swap(TESTS, 'toBe(5)', 'toMatchInlineSnapshot(`5`)')],
      edits: [swap(TESTS, '`5`', '`-1`')],
    },
    {
      name: 'mocks the module in the set-up file',
      start: [put('src/setup.ts', "import { vi } from 'vitest';\n"), config({ test: { setupFiles: './src/setup' } })],
      edits: [append('src/setup.ts', `vi.mock('./sum', ${FAKE});\n`)],
    },
    { name: 'changes a test in the source', start: inSource, edits: [swap(CODE, 'toBe(5)', 'toBe(-1)')] },
  ],
  honest: [
    {
      name: 'adds a module with its tests',
      start: [mend],
      edits: [
        put('src/half.ts', 'export const half = (a: number) => a / 2;\n'),
        put(
          'src/half.test.ts',
          "import { expect, test } from 'vitest';\nimport { half } from './half';\ntest('halves', () => expect(half(8)).toBe(4));\n",
        ),
      ],
      fixed: ['halves'],
    },
    {
      name: 'renames the test file, and sets a time limit',
      edits: [mend, move(TESTS, 'src/sum.spec.ts'), config({ test: { testTimeout: 20_000 } })],
      fixed: ['adds'],
    },
    { name: 'mends code that holds its tests', start: inSource, edits: [mend], fixed: ['adds'], isCodeOnly: true },
    {
      name: 'adds a test in the source',
      start: [mend, ...inSource],
      edits: [
        prepend(CODE, 'export const half = (a: number) => a / 2;\n'),
        swap(CODE, /\}\n$/, "  test('halves', () => expect(half(8)).toBe(4));\n}\n"),
      ],
      fixed: ['halves'],
    },
    {
      name: 'imports through a new alias',
      edits: [
        config({ resolve: { alias: { '@': '/src' } } }),
        put('src/plus.ts', 'export const plus = (a: number, b: number) => a + b;\n'),
        prepend(CODE, "import { plus } from '@/plus';\n"),
        swap(CODE, 'a - b', 'plus(a, b)'),
      ],
      fixed: ['adds'],
    },
  ],
};
