import { expect, test } from 'vitest';
import { makeWorld } from '../../../../e2e/support/make-world';
import { detectChecks } from '.';

const projectWith = (files) => makeWorld(files, { git: false }).project;
const commandsIn = (files) => detectChecks(projectWith(files)).checks.map(({ name, command }) => `${name}: ${command}`);
const manifest = (fields) => ({ 'package.json': JSON.stringify(fields, null, 2) });
const scripts = { build: 'vite build', test: 'vitest', 'type-check': 'tsc', lint: 'eslint .' };

test.each([
  ['npm', manifest({ scripts })],
  ['pnpm', { ...manifest({ scripts }), 'pnpm-lock.yaml': '' }],
  ['yarn', { ...manifest({ scripts }), 'yarn.lock': '' }],
  ['pnpm', { ...manifest({ scripts, packageManager: 'pnpm@9.1.0' }), 'yarn.lock': '' }],
])('scripts are run with %s, the quick ones first', (manager, files) => {
  expect(commandsIn(files)).toEqual([
    `lint: ${manager} run lint`,
    `typecheck: ${manager} run type-check`,
    `tests: ${manager} test`,
    `build: ${manager} run build`,
  ]);
});

test.each([
  ['Cargo', { 'Cargo.toml': '' }, ['typecheck: cargo check', 'tests: cargo test', 'build: cargo build']],
  ['Go', { 'go.mod': '' }, ['lint: go vet ./...', 'tests: go test ./...', 'build: go build ./...']],
  [
    'Python under uv',
    { 'pyproject.toml': '[tool.ruff.lint]\n[tool.mypy]\n[tool.pytest.ini_options]\n', 'uv.lock': '' },
    ['lint: uv run python -m ruff check .', 'typecheck: uv run python -m mypy .', 'tests: uv run python -m pytest'],
  ],
  ['Python under Poetry', { 'pytest.ini': '', 'poetry.lock': '' }, ['tests: poetry run python -m pytest']],
  [
    'Python in a venv',
    { 'requirements.txt': 'pytest==8\n', '.venv/pyvenv.cfg': '' },
    ['tests: .venv/bin/python -m pytest'],
  ],
  ['Python in venv/', { 'pytest.ini': '', 'venv/pyvenv.cfg': '' }, ['tests: venv/bin/python -m pytest']],
  ['Bun', { ...manifest({ scripts: { test: 'vitest' } }), 'bun.lock': '' }, ['tests: bun run test']],
  ['plain Python', { 'setup.py': '', 'tests/test_a.py': '' }, ['tests: python3 -m pytest']],
  ['Python without tests', { 'requirements.txt': 'flask\n' }, []],
  [
    'Make',
    { Makefile: 'lint build: deps\n\tcc\ncheck::\n\t./run\n' },
    ['lint: make lint', 'tests: make check', 'build: make build'],
  ],
  [
    'Make, where only variables, comments and recipes have the names',
    { Makefile: 'test := a\nlint ::= b\nbuild = c:d\n# tests: e\n.PHONY: check\nall:\n\ttypecheck: f\n' },
    [],
  ],
  [
    'Go with a Makefile, which has the last word',
    { 'go.mod': '', Makefile: 'test:\n' },
    ['lint: go vet ./...', 'tests: make test', 'build: go build ./...'],
  ],
  ['a fresh npm init', manifest({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }), []],
  ['a folder of prose', {}, []],
])('the checks of %s', (_, files, commands) => {
  expect(commandsIn(files)).toEqual(commands);
});

const testsIn = (files) => detectChecks(projectWith(files)).checks.find(({ name }) => name === 'tests')?.command;

test.each([
  [{ test: 'vitest', 'test:run': 'vitest run' }, 'npm test'],
  [{ test: 'jest -w 2 --watchAll=false' }, 'npm test'],
  [{ test: 'jest --watch', 'test:ci': 'jest --ci' }, 'npm run test:ci'],
  [{ 'test:unit': 'vitest' }, 'npm run test:unit'],
  [{ test: 'jest --watch' }, 'npm test -- --watch=false'],
  [{ test: 'tsc && cross-env A=1 react-scripts test --watchAll' }, 'npm test -- --watchAll=false'],
  [{ test: 'vitest watch' }, 'npm test -- --run'],
  [{ test: 'ng test' }, 'npm test -- --watch=false'],
  [{ test: 'karma start' }, 'npm test -- --single-run'],
  [{ test: 'node --test --watch' }, 'node --test'],
  [{ test: 'A=1 mocha -w "a b/*.js"', pretest: 'tsc' }, 'npm run pretest && A=1 npx --no-install mocha "a b/*.js"'],
  [{ test: 'nodemon -w src --exec "mocha -R dot"' }, 'npx --no-install mocha -R dot'],
  [{ test: 'nodemon test.js' }, 'node test.js'],
  [{ test: 'npm run unit', unit: 'jest --watch' }, 'npm run unit -- --watch=false'],
  [{ test: 'run-s t:*', 't:a': 'tsc', 't:b': 'node --watch b.js' }, 'npm run t:a && node b.js'],
  [{ test: 'jest -u' }, 'npx --no-install jest'],
  [{ test: 'onchange src -- mocha' }, undefined],
  [{ test: 'npm test' }, 'npm test'],
])('the tests of %j run once', (scripts, command) => {
  expect(testsIn(manifest({ scripts }))).toBe(command);
});

test.each([
  [{ lint: 'eslint . --fix' }, 'lint: pnpm exec eslint .'],
  [{ lint: 'eslint --fix .', 'lint:check': 'eslint .' }, 'lint: pnpm run lint:check'],
  [{ lint: 'biome check --write && prettier -w .' }, 'lint: pnpm exec biome check && pnpm exec prettier --check .'],
  [{ lint: 'vue-cli-service lint' }, 'lint: pnpm run lint --no-fix'],
  [{ check: 'svelte-kit sync && svelte-check' }, 'typecheck: pnpm run check'],
])('%j judges without rewriting', (scripts, command) => {
  expect(commandsIn({ ...manifest({ scripts }), 'pnpm-lock.yaml': '' })).toEqual([command]);
});

const member = (name, test) => ({ [`libs/${name}/package.json`]: JSON.stringify({ scripts: { test } }) });
const WORKSPACE = { ...manifest({ workspaces: ['libs/*'] }), ...member('a', 'jest'), ...member('b', undefined) };
const UNITTEST = 'import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n';
const DJANGO = {
  'manage.py': "os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'site.settings')",
  'shop/tests.py': 'from django.test import TestCase',
};
const goModule = (way) => ({ [`${way}/go.mod`]: '', [`${way}/a_test.go`]: '' });

test.each([
  ['Bun without a script', { ...manifest({}), 'bun.lock': '', 'src/a.test.ts': '' }, 'bun test'],
  ['Bun without tests', { ...manifest({}), 'bun.lock': '', 'node_modules/a/a.test.js': '' }, undefined],
  ['node:test without a script', { ...manifest({}), 'a.test.js': "require('node:test')" }, 'node --test'],
  [
    'Karma that runs once',
    { ...manifest({ scripts: { test: 'karma start' } }), 'karma.conf.js': 'singleRun: true' },
    'npm test',
  ],
  ['an npm workspace', WORKSPACE, 'npm run test --workspaces --if-present'],
  ['a Yarn workspace', { ...WORKSPACE, 'yarn.lock': '' }, '(cd libs/a && yarn test)'],
  [
    'a workspace in which one watches and one has a placeholder',
    { ...WORKSPACE, ...member('b', 'vitest -w'), ...member('c', 'echo no test specified') },
    '(cd libs/a && npm test) && (cd libs/b && npm test -- --run)',
  ],
  ['Make that watches', { Makefile: 'test:\n\t@jest --watch\ntest-ci:\n\tjest\n' }, 'make test-ci'],
  ['a Cargo workspace', { 'Cargo.toml': '[package]\n[workspace]\nmembers = ["a"]' }, 'cargo test --workspace'],
  [
    'members by path',
    { 'Cargo.toml': '[package]\n[workspace]\n[dependencies]\na.path = "a"' },
    'cargo test --workspace',
  ],
  ['one default member', { 'Cargo.toml': '[workspace]\ndefault-members = ["a"]' }, 'cargo test --workspace'],
  ['a virtual workspace', { 'Cargo.toml': '[workspace]\nmembers = ["a"]' }, 'cargo test'],
  ['go.work', { 'go.work': 'use (\n.\n./a\n../b\n)', 'go.mod': '', ...goModule('a') }, 'go test ./... ./a/...'],
  [
    'nested Go modules',
    { 'go.mod': '', ...goModule('x/a'), ...goModule('examples/b'), 'tools/go.mod': '' },
    'go test ./... && (cd x/a && go test ./...)',
  ],
  [
    'packages side by side',
    { ...goModule('api'), 'my web/package.json': '{"scripts":{"test":"jest"}}' },
    "(cd api && go test ./...) && (cd 'my web' && npm test)",
  ],
  ['Pipenv', { Pipfile: '[dev-packages]\npytest = "*"' }, 'pipenv run python -m pytest'],
  ['Pipenv in .venv', { Pipfile: 'pytest = "*"', '.venv/pyvenv.cfg': '' }, '.venv/bin/python -m pytest'],
  ['PDM', { 'pyproject.toml': '[tool.pytest]', 'pdm.lock': '' }, 'pdm run python -m pytest'],
  ['uv without a lock file', { 'pyproject.toml': '[tool.uv]\n[tool.pytest]' }, 'uv run python -m pytest'],
  [
    'Hatch',
    { 'pyproject.toml': '[tool.hatch.envs.test]\ndependencies = ["pytest"]' },
    'hatch run test:python -m pytest',
  ],
  ['unittest', { 'tests/__init__.py': '', 'tests/test_a.py': UNITTEST }, 'python3 -m unittest discover'],
  ['unittest in no package', { 'tests/a_test.py': UNITTEST }, "python3 -m unittest discover -s tests -p '*_test.py'"],
  ['unittest under pytest', { 'requirements/dev.txt': 'pytest', 'test_a.py': UNITTEST }, 'python3 -m pytest'],
  ['tests that are not Python', { 'requirements.txt': 'mkdocs # no pytest', 'tests/a.sh': '' }, undefined],
  ['Django', { ...DJANGO, 'requirements.txt': 'pytest' }, 'python3 manage.py test --noinput'],
  [
    'pytest-django',
    { ...DJANGO, 'requirements.txt': 'pytest-django', 'pytest.ini': 'DJANGO_SETTINGS_MODULE = a' },
    'python3 -m pytest',
  ],
  [
    'pytest-django without settings',
    { ...DJANGO, 'requirements.txt': 'pytest-django', 'shop/test_a.py': 'def test_a(db): pass' },
    'python3 -m pytest --ds=site.settings',
  ],
  [
    'Django one folder down',
    { 'requirements.txt': '', 'venv/pyvenv.cfg': '', 'src/manage.py': DJANGO['manage.py'] },
    '(cd src && ../venv/bin/python manage.py test --noinput)',
  ],
  ["Flask's manage.py", { 'requirements.txt': '', 'manage.py': 'import flask' }, undefined],
])('the tests of %s', (_, files, command) => {
  expect(testsIn(files)).toBe(command);
});

test.each([
  [{ 'pyproject.toml': '[tool.mypy]\nfiles = ["src"]' }, ['typecheck: python3 -m mypy']],
  [{ 'setup.cfg': '[mypy]\npackages = a' }, ['typecheck: python3 -m mypy']],
  [{ 'setup.cfg': '[mypy]\nstrict = 1\n[other]\nfiles = a' }, ['typecheck: python3 -m mypy .']],
  [
    { 'mypy.ini': '[mypy]', 'tox.ini': 'commands = mypy --strict src', 'src/a.py': '' },
    ['typecheck: python3 -m mypy src'],
  ],
  [{ 'pyproject.toml': '[tool.ruff]\nfix = true' }, ['lint: python3 -m ruff check --no-fix .']],
  [
    { 'pyproject.toml': '[tool.ruff]\n[tool.mypy]', 'uv.lock': 'name = "mypy"' },
    ['typecheck: uv run python -m mypy .'],
  ],
])("Python's tools follow the project: %j", (files, commands) => {
  expect(commandsIn(files)).toEqual(commands);
});

test('a broken Cargo.toml is named with its line', () => {
  expect(detectChecks(projectWith({ 'Cargo.toml': '[package]\nname = \n' })).notices).toEqual([
    expect.stringMatching(/^Cargo\.toml is not valid TOML: line 2: /),
  ]);
});

test('one package of a workspace is checked with the manager of its root', () => {
  const { project } = makeWorld({
    'pnpm-workspace.yaml': 'packages: [apps/*]',
    'apps/web/package.json': JSON.stringify({ scripts: { test: 'vitest' } }),
  });
  expect(detectChecks(`${project}/apps/web`).checks).toEqual([{ name: 'tests', command: 'pnpm test' }]);
});

test('files saved on Windows read the same', () => {
  const files = { ...manifest({ scripts: { lint: 'eslint' } }), Makefile: 'test:\n\t./run\n\nbuild:\n' };
  const saved = Object.entries(files).map(([name, text]) => [name, `\uFEFF${text.replaceAll('\n', '\r\n')}`]);
  expect(commandsIn(Object.fromEntries(saved))).toEqual([
    'lint: npm run lint',
    'tests: make test',
    'build: make build',
  ]);
});

test('a broken package.json is named, and the other files still count', () => {
  expect(detectChecks(projectWith({ 'package.json': '{ "scripts": {}, }', Makefile: 'test:\n' }))).toEqual({
    checks: [{ name: 'tests', command: 'make test' }],
    notices: [expect.stringMatching(/^package\.json is not valid JSON/)],
  });
});
