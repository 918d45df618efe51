import { expect, test } from 'vitest';
import { addToolchains } from '../support/toolchains';
import { projectOf, runPlain, runWatched } from '../support/watched-check';

function project(files: Record<string, string>) {
  const world = projectOf({ 'go.mod': 'module example.com/shop\n\ngo 1.20\n', ...files });
  addToolchains(world, ['go']);
  return world;
}

const SUITE = {
  'sum.go': 'package shop\nimport "example.com/shop/util"\nfunc Add(a, b int) int { return util.Minus(a, b) }\n',
  'types.go': 'package shop\ntype Price int\n',
  'unused.go': 'package shop\nfunc One() int { return 1 }\n',
  'other_plan9.go': 'package shop\n',
  'util/util.go': 'package util\nfunc Minus(a, b int) int { return a - b }\n',
  'ok/ok_test.go': 'package ok\nimport "testing"\nfunc TestFine(t *testing.T) { t.Log("hidden") }\n',
  'testdata/inner/inner_test.go': 'package inner\nimport "testing"\nfunc TestInner(t *testing.T) {}\n',
  'sum_test.go': `package shop
import ("os/exec"; "testing")
func TestAdd(t *testing.T) {
	t.Run("keeps zero", func(t *testing.T) {})
	t.Run("adds", func(t *testing.T) { if got := Add(2, 3); got != 5 { t.Errorf("got %d", got) } })
}
func TestLater(t *testing.T) { t.Skip() }
func TestParent(t *testing.T) { t.Run("child", func(t *testing.T) {}); t.Error("by itself") }
func TestNested(t *testing.T) {
	if out, err := exec.Command("go", "test", "./testdata/inner").Output(); err != nil || out[0] != 'o' { t.Fatal(err) }
}
`,
};
const RESULTS = [
  'failed .: TestAdd > adds',
  'failed .: TestParent',
  'passed .: TestAdd > keeps_zero',
  'passed .: TestNested',
  'passed .: TestParent > child',
  'passed ok: TestFine',
  'skipped .: TestLater',
];
const timeless = (text: string) => text.replace(/[\d.]+s\b/g, '');

test('go test gives each test and the files that ran, and prints what it prints unwatched', async () => {
  const world = project(SUITE);
  const command = 'go test -count=1 ./...';
  const check = await runWatched(world, command);
  expect(check.lines).toEqual(RESULTS);
  expect(check.code).toBe(1);
  expect(check.messageOf('TestAdd > adds')).toBe('sum_test.go:5: got -1');
  expect(check.ran).toEqual(['ok/ok_test.go', 'sum.go', 'sum_test.go', 'types.go', 'util/util.go']);
  expect(check.watched).toContain('.go');
  expect(timeless(check.output)).toBe(timeless(runPlain(world, command).output));
});

test("the person's own JSON and coverage are kept", async () => {
  const world = project(SUITE);
  const check = await runWatched(world, 'go test -json -coverprofile c.out ./...');
  expect(check.lines).toEqual(RESULTS);
  expect(JSON.parse(check.stdout.split('\n')[0])).toHaveProperty('Action');
  expect(world.read('c.out')).toMatch('sum.go');
  expect(check.watched).not.toContain('.go');
});

test('a module of the project that is reached by replace has run', async () => {
  const world = project({
    'go.mod': 'module shop\n\ngo 1.20\n\nrequire example.com/plus v0.0.0\nreplace example.com/plus => ./plus\n',
    'plus/go.mod': 'module example.com/plus\n',
    'plus/plus.go': 'package plus\nfunc One() int { return 1 }\n',
    'a_test.go': 'package shop\nimport ("testing"; "example.com/plus")\nfunc TestA(t *testing.T) { plus.One() }\n',
  });
  expect((await runWatched(world, 'go test ./...')).ran).toContain('plus/plus.go');
});

test('a package that does not build is one failure, and a panic fails its test', async () => {
  const world = project({
    'a/a_test.go': 'package a\nimport "testing"\nfunc TestA(t *testing.T) { Missing() }\n',
    'b/b_test.go': 'package b\nimport "testing"\nfunc TestB(t *testing.T) { panic("boom") }\n',
  });
  const check = await runWatched(world, 'go vet ./b && go test -v ./...');
  expect(check.lines).toEqual(['broken a', 'failed b: TestB']);
  expect(check.messageOf('a')).toMatch('undefined: Missing');
  expect(check.messageOf('TestB')).toMatch(/^panic: boom/);
  expect(check.stdout).toMatch('=== RUN   TestB');
  expect(check.stderr).toMatch('undefined: Missing');
  expect(check.watched).not.toContain('.go');
});
