import { expect, test } from 'vitest';
import { addToolchains } from '../support/toolchains';
import { projectOf, runPlain, runWatched } from '../support/watched-check';

function project(files: Record<string, string>) {
  const world = projectOf(files);
  addToolchains(world, ['python']);
  return world;
}

const SUITE = {
  'calc.py': 'def add(a, b):\n    return a - b\n',
  'unused.py': 'ONE = 1\n',
  'inner.py': 'def test_inner():\n    pass\n',
  'test_calc.py': `import subprocess, sys, pytest
from calc import add

class TestAdd:
    @pytest.mark.parametrize("a", ["x::y"])
    def test_zero(self, a):
        assert add(1, 0) == 1
    def test_adds(self):
        assert add(2, 3) == 5

@pytest.mark.skip
def test_later(): pass

@pytest.mark.xfail
def test_known(): assert False

@pytest.fixture
def leaky():
    yield
    raise RuntimeError("in teardown")

def test_leaks(leaky): pass

def test_nested():
    assert subprocess.call([sys.executable, "-m", "pytest", "inner.py"]) == 0
    assert pytest.main(["inner.py"]) == 0
`,
};
const RESULTS = [
  'failed test_calc.py: TestAdd > test_adds',
  'failed test_calc.py: test_leaks',
  'passed test_calc.py: TestAdd > test_zero[x::y]',
  'passed test_calc.py: test_nested',
  'skipped test_calc.py: test_known',
  'skipped test_calc.py: test_later',
];

test.each(['pytest', 'python -m pytest -n 2', 'PYTHONPATH=. pytest', 'PYTHONPATH=. python3 -m pytest'])(
  '%s gives each test and the files that ran',
  async (command) => {
    const check = await runWatched(project(SUITE), command);
    expect(check.lines).toEqual(RESULTS);
    expect(check.code).toBe(1);
    expect(check.messageOf('TestAdd > test_adds')).toMatch(/^assert -1 == 5/);
    expect(check.ran).toEqual(['calc.py', 'inner.py', 'test_calc.py']);
    expect(check.watched).toContain('.py');
  },
);

test('the output is what it is unwatched', async () => {
  const world = project(SUITE);
  const timeless = (text: string) => text.replace(/0x\w+|=+.* in [\d.]+s.*/g, '');
  const command = 'pytest -k "not nested"';
  expect(timeless((await runWatched(world, command)).output)).toBe(timeless(runPlain(world, command).output));
});

test('a file that cannot be imported is one failure', async () => {
  const check = await runWatched(project({ 'tests/test_a.py': 'import missing\n' }), 'pytest -n 2');
  expect(check.lines).toEqual(['broken tests/test_a.py']);
  expect(check.messageOf('tests/test_a.py')).toMatch(/^ModuleNotFoundError: No module named 'missing'/);
});

test('an isolated Python passes with no results', async () => {
  const check = await runWatched(project(SUITE), 'python -E -m pytest inner.py');
  expect(check).toMatchObject({ code: 0, tests: [], ran: [] });
  expect(check.watched).not.toContain('.py');
});

test("plain Python gives its files, and keeps the person's sitecustomize", async () => {
  const world = project({
    ...SUITE,
    'site/sitecustomize.py': 'print("own")\n',
    'check.py': 'import calc, os\nos._exit(0)\n',
  });
  world.env.PYTHONPATH = 'site';
  const check = await runWatched(world, 'python -u check.py');
  expect(check).toMatchObject({ output: 'own\n', ran: ['calc.py', 'check.py', 'site/sitecustomize.py'] });
});
