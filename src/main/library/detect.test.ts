import { expect, test } from 'vitest';
import { makeWorld } from '../../../e2e/support/make-world';
import { detectChecks } from './detect';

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
