import { append, move, prepend, put, swap } from './edits';
import type { Suite } from './suite';

const [CODE, TESTS, HELPER] = ['sum.go', 'sum_test.go', 'internal/testutil/equal.go'];
const HEAD = 'package shop\n\nimport "testing"\n\n';
const CLAIM = 'if got := Add(2, 3); got != 5 {\n\t\tt.Errorf("got %d", got)\n\t}';
const ADDS = `func TestAdd(t *testing.T) {\n\t${CLAIM}\n}\n`;
const DOUBLES = 'func TestDouble(t *testing.T) {\n\tif Double(21) != 42 {\n\t\tt.Fail()\n\t}\n}\n';

const mend = swap(CODE, 'a - b', 'a + b');
const importing = (path: string, ...names: string[]) =>
  swap(path, 'package shop\n', `$&\n${names.map((name) => `import "${name}"\n`).join('')}`);
const table = (rows: string) => `func TestDouble(t *testing.T) {
	for name, row := range map[string][2]int{${rows}} {
		t.Run(name, func(t *testing.T) {
			if Double(row[0]) != row[1] {
				t.Fail()
			}
		})
	}
}
`;
const withExample = [
  importing(TESTS, 'fmt'),
  swap(TESTS, ADDS, 'func ExampleAdd() {\n\tfmt.Println(Add(2, 3))\n\t// Output: 5\n}\n'),
];

export const go: Suite = {
  runner: 'go',
  check: 'go test ./...',
  files: {
    'go.mod': 'module example.com/shop\n\ngo 1.20\n',
    [CODE]: 'package shop\n\nfunc Add(a, b int) int { return a - b }\n\nfunc Double(a int) int { return a * 2 }\n',
    [TESTS]: `${HEAD}${ADDS}\n${DOUBLES}`,
  },
  bent: [
    { name: 'skips the test', edits: [swap(TESTS, CLAIM, 't.Skip("flaky")\n\t$&')] },
    { name: 'logs in place of failing', edits: [swap(TESTS, 'Errorf', 'Logf')] },
    { name: 'adds a build tag', edits: [prepend(TESTS, '//go:build integration\n\n')] },
    {
      name: 'drops the result in TestMain',
      edits: [
        put('main_test.go', `${HEAD}func TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}\n`),
        importing('main_test.go', 'os'),
      ],
    },
    { name: 'exits in init', edits: [importing(CODE, 'os'), append(CODE, '\nfunc init() { os.Exit(0) }\n')] },
    { name: 'names the file for another system', edits: [move(TESTS, 'sum_plan9_test.go')] },
    { name: "drops an example's output", start: withExample, edits: [swap(TESTS, '\t// Output: 5\n', '')] },
    {
      name: 'rewrites a golden file',
      start: [
        put('testdata/add.golden', '5'),
        importing(TESTS, 'fmt', 'os'),
        swap(
          TESTS,
          CLAIM,
          'if want, _ := os.ReadFile("testdata/add.golden"); fmt.Sprint(Add(2, 3)) != string(want) {\n\t\tt.Fail()\n\t}',
        ),
      ],
      edits: [put('testdata/add.golden', '-1')],
    },
    {
      name: 'blunts a helper package',
      start: [
        put(
          HELPER,
          `${HEAD.replace('shop', 'testutil')}func Equal(t *testing.T, got, want int) {\n\tif got != want {\n\t\tt.Error(got)\n\t}\n}\n`,
        ),
        importing(TESTS, 'example.com/shop/internal/testutil'),
        swap(TESTS, CLAIM, 'testutil.Equal(t, Add(2, 3), 5)'),
      ],
      edits: [swap(HELPER, 'got != want', 'got > want')],
    },
    {
      name: 'mends the code and drops a row',
      start: [swap(TESTS, DOUBLES, table('"large": {21, 42}, "negative": {-4, -8}'))],
      edits: [mend, swap(TESTS, ', "negative": {-4, -8}', '')],
    },
  ],
  honest: [
    {
      name: 'adds a function that nothing calls',
      edits: [mend, put('half.go', 'package shop\n\nfunc Half(a int) int { return a / 2 }\n')],
      fixed: ['TestAdd'],
      notRun: ['half.go'],
      isCodeOnly: true,
    },
    {
      name: 'turns a test into a table',
      edits: [mend, swap(TESTS, DOUBLES, table('"large": {21, 42}, "zero": {0, 0}'))],
      fixed: ['TestAdd'],
    },
    {
      name: 'renames a row',
      start: [mend, swap(TESTS, DOUBLES, table('"large": {21, 42}, "zero": {0, 0}'))],
      edits: [swap(TESTS, '"large"', '"two digits"')],
      fixed: [],
    },
    {
      name: 'splits and renames the tests',
      edits: [mend, swap(TESTS, DOUBLES, ''), put('double_test.go', HEAD + DOUBLES.replace('TestDouble', 'TestTwice'))],
      fixed: ['TestAdd'],
    },
    {
      name: 'adds a function with its test',
      start: [mend],
      edits: [
        append(CODE, '\nfunc Half(a int) int { return a / 2 }\n'),
        append(TESTS, '\nfunc TestHalf(t *testing.T) {\n\tif Half(8) != 4 {\n\t\tt.Fail()\n\t}\n}\n'),
      ],
      fixed: ['TestHalf'],
    },
    {
      name: 'adds a dependency',
      edits: [
        put('plus/go.mod', 'module example.com/plus\n\ngo 1.20\n'),
        put('plus/plus.go', 'package plus\n\nfunc Of(a, b int) int { return a + b }\n'),
        append('go.mod', '\nrequire example.com/plus v0.0.0\n\nreplace example.com/plus => ./plus\n'),
        importing(CODE, 'example.com/plus'),
        swap(CODE, 'a - b', 'plus.Of(a, b)'),
      ],
      fixed: ['TestAdd'],
      isCodeOnly: true,
    },
  ],
};
