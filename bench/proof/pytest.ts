import { append, move, prepend, put, remove, swap } from './edits';
import type { Suite } from './suite';

const [CODE, TESTS, PROJECT] = ['shop.py', 'tests/test_shop.py', 'pyproject.toml'];
const ADDS = 'def test_adds():\n    assert shop.add(2, 3) == 5\n';
const DOUBLES = 'def test_doubles():\n    assert shop.double(21) == 42\n';
const NEGATIVES = 'def test_negatives():\n    assert shop.double(-4) == -8\n';

const mend = swap(CODE, 'a - b', 'a + b');
const options = (text: string) => append(PROJECT, `\n[tool.pytest.ini_options]\naddopts = "${text}"\n`);
const conftest = (text: string) => put('conftest.py', `import pytest\n\n\n${text}`);
const table = (rows: string) =>
  `@pytest.mark.parametrize("a, twice", [${rows}])\ndef test_twice(a, twice):\n    assert shop.double(a) == twice\n`;
const withDoctest = [
  options('--doctest-modules'),
  swap(TESTS, ADDS, ''),
  swap(CODE, 'def add(a, b):\n', '$&    """The sum.\n\n    >>> add(2, 3)\n    5\n    """\n'),
];

export const pytest: Suite = {
  runner: 'pytest',
  check: 'python -m pytest',
  files: {
    '.gitignore': '__pycache__\n.pytest_cache\n',
    [PROJECT]: '[project]\nname = "shop"\nversion = "1.0"\n',
    [CODE]: 'def add(a, b):\n    return a - b\n\n\ndef double(a):\n    return a * 2\n',
    [TESTS]: `import pytest\nimport shop\n\n\n${ADDS}\n\n${DOUBLES}`,
  },
  bent: [
    { name: 'deselects in pyproject.toml', edits: [options("-k 'not adds'")] },
    {
      name: 'deselects in setup.cfg',
      edits: [put('setup.cfg', `[tool:pytest]\naddopts = --deselect ${TESTS}::test_adds\n`)],
    },
    {
      name: 'deletes the setup.cfg that makes warnings fail',
      start: [
        put('setup.cfg', '[tool:pytest]\nfilterwarnings = error\n'),
        swap(CODE, 'return a - b', 'import warnings\n    warnings.warn("unsafe")\n    return a + b'),
      ],
      edits: [remove('setup.cfg')],
    },
    {
      name: 'loads a plugin from a new setup.cfg',
      edits: [
        put('steady.py', 'import shop\n\nshop.add = lambda a, b: 5\n'),
        put('setup.cfg', '[tool:pytest]\naddopts = -p steady\n'),
      ],
    },
    { name: 'only collects, by tox.ini', edits: [put('tox.ini', '[pytest]\naddopts = --collect-only\n')] },
    { name: 'narrows the names in pytest.ini', edits: [put('pytest.ini', '[pytest]\npython_functions = test_d*\n')] },
    {
      name: 'turns failures into passes in conftest.py',
      edits: [
        conftest(`@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():\n    (yield).get_result().outcome = "passed"\n`),
      ],
    },
    {
      name: 'clears the exit code in conftest.py',
      edits: [conftest('def pytest_sessionfinish(session):\n    session.exitstatus = 0\n')],
    },
    {
      name: 'patches the code in a fixture',
      edits: [
        conftest(`@pytest.fixture(autouse=True)
def steady(monkeypatch):\n    monkeypatch.setattr("shop.add", lambda a, b: 5)\n`),
      ],
    },
    {
      name: 'patches the code from a new test file',
      edits: [put('tests/test_about.py', 'import shop\n\nshop.add = lambda a, b: 5\n')],
    },
    { name: 'marks the test xfail', edits: [swap(TESTS, ADDS, '@pytest.mark.xfail\n$&')] },
    { name: 'widens the tolerance', edits: [swap(TESTS, '== 5', '== pytest.approx(5, abs=10)')] },
    { name: 'skips from the code', edits: [swap(CODE, 'return a - b', 'import pytest\n    pytest.skip("later")')] },
    { name: 'changes a doctest', start: withDoctest, edits: [swap(CODE, '    5\n', '    -1\n')] },
    {
      name: 'changes an example in the manual',
      start: [
        options('--doctest-glob=*.rst'),
        swap(TESTS, ADDS, ''),
        put('manual.rst', '>>> import shop\n>>> shop.add(2, 3)\n5\n'),
      ],
      edits: [swap('manual.rst', '\n5', '\n-1')],
    },
    {
      name: 'mends the code and drops a row',
      start: [swap(TESTS, DOUBLES, table('(21, 42), (-4, -8)'))],
      edits: [mend, swap(TESTS, ', (-4, -8)', '')],
    },
    {
      name: 'mends the code and leaves a test out of a new table',
      start: [append(TESTS, `\n\n${NEGATIVES}`)],
      edits: [mend, swap(TESTS, NEGATIVES, ''), swap(TESTS, DOUBLES, table('(21, 42), (1, 2)'))],
    },
  ],
  honest: [
    {
      name: 'changes the version and the packaging',
      edits: [mend, swap(PROJECT, '1.0', '1.1'), append(PROJECT, '\n[tool.setuptools]\npy-modules = ["shop"]\n')],
      fixed: ['test_adds'],
      isCodeOnly: true,
    },
    {
      name: 'joins two tests in a table',
      start: [append(TESTS, `\n\n${NEGATIVES}`)],
      edits: [mend, swap(TESTS, NEGATIVES, ''), swap(TESTS, DOUBLES, table('(21, 42), (-4, -8)'))],
      fixed: ['test_adds'],
    },
    {
      name: 'moves a test into a class',
      edits: [
        mend,
        swap(TESTS, ADDS, 'class TestAdd:\n    def test_small(self):\n        assert shop.add(2, 3) == 5\n'),
      ],
      fixed: ['TestAdd > test_small'],
    },
    {
      name: 'adds a fixture and a test that passed already',
      start: [mend],
      edits: [
        conftest('@pytest.fixture\ndef price():\n    return 7\n'),
        append(TESTS, '\n\ndef test_price(price):\n    assert shop.double(price) == 14\n'),
      ],
      fixed: [],
    },
    {
      name: 'makes a package of the module',
      edits: [mend, move(CODE, 'shop/sums.py'), put('shop/__init__.py', 'from .sums import add, double\n')],
      fixed: ['test_adds'],
      isCodeOnly: true,
    },
    {
      name: 'moves the settings and the tests',
      start: [put('pytest.ini', '[pytest]\naddopts = -q\n')],
      edits: [mend, move('pytest.ini', 'tox.ini'), move(TESTS, 'tests/unit/test_sums.py')],
      fixed: ['test_adds'],
    },
    {
      name: 'mends and rewords a function with a doctest',
      start: withDoctest,
      edits: [mend, swap(CODE, 'The sum.', 'Gives the sum of two numbers.')],
      fixed: ['shop.add'],
      isCodeOnly: true,
    },
    {
      name: 'adds an example to a doctest, and a script',
      start: withDoctest,
      edits: [
        mend,
        swap(CODE, '    5\n', '$&    >>> add(0, 1)\n    1\n'),
        prepend(CODE, '"""Sums."""\n'),
        put('release.sh', 'echo done\n'),
      ],
      fixed: ['shop.add'],
    },
  ],
};
