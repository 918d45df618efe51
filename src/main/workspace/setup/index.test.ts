import { expect, test } from 'vitest';
import { makeCopy } from '../../../../e2e/support/make-copy';
import { detectSetup } from '.';

type Files = Record<string, string>;

const commandFor = (tracked: Files, local: Files = {}, prefix = ''): string =>
  detectSetup(makeCopy(tracked, local, prefix).places, {}).command;
const manifest = (fields: object = {}): string => JSON.stringify({ dependencies: { a: '1' }, ...fields }, null, 2);
const venv = (name: string, ...packages: string[]): Files => ({
  [`${name}/pyvenv.cfg`]: 'home = /usr/bin\n',
  ...Object.fromEntries(packages.map((each) => [`${name}/lib/python3.12/site-packages/${each}.dist-info/RECORD`, ''])),
});

const NODE = { 'package.json': manifest() };
const PNPM = 'pnpm install --no-frozen-lockfile';
const CARGO = '(cargo fetch || cargo tree --offline --depth 0)';
const copyOf = (name: string): string => `"$RALPH_ORIGINAL"/${name}/bin/python -IBS "$RALPH_SCRIPTS"/copy_venv.py`;

test.each<[string, Files, string]>([
  ['prose', {}, ''],
  ['no dependencies', { 'package.json': manifest({ dependencies: {} }) }, ''],
  ['npm', { ...NODE, 'package-lock.json': '' }, 'npm install --no-save'],
  ['npm without a lock file', NODE, 'npm install --no-package-lock'],
  ['pnpm', { ...NODE, 'pnpm-lock.yaml': '', 'package-lock.json': '' }, PNPM],
  [
    'a declared manager',
    { 'package.json': manifest({ packageManager: 'pnpm@9.1.0' }), 'yarn.lock': '' },
    'pnpm install --no-lockfile',
  ],
  ['yarn', { ...NODE, 'yarn.lock': '# yarn lockfile v1\n' }, 'yarn install --pure-lockfile'],
  ['Berry', { ...NODE, 'yarn.lock': '\n__metadata:\n' }, 'yarn install --no-immutable'],
  ['bun', { ...NODE, 'bun.lock': '' }, 'bun install --no-save'],
  ['older bun', { ...NODE, 'bun.lockb': '\0', 'yarn.lock': '' }, 'bun install --no-save'],
  ['uv without a lock file', { 'pyproject.toml': '[tool.uv]' }, 'uv sync && rm -f uv.lock'],
  ['Poetry', { 'pyproject.toml': '', 'poetry.lock': '' }, '(poetry install || (poetry lock && poetry install))'],
  ['Pipenv', { Pipfile: '', 'Pipfile.lock': '' }, 'pipenv install --dev'],
  ['Pipenv without a lock file', { Pipfile: '' }, 'pipenv install --dev && rm -f Pipfile.lock'],
  ['a Pipfile that was left behind', { Pipfile: '', 'requirements.txt': '' }, ''],
  ['PDM', { 'pyproject.toml': '', 'pdm.lock': '' }, 'pdm install'],
  ["the system's Python", { 'requirements.txt': 'flask' }, ''],
  ['vendored Go', { 'go.mod': '', 'vendor/modules.txt': '' }, ''],
  ['Cargo without a lock file', { 'Cargo.toml': '' }, `${CARGO} && rm -f Cargo.lock`],
  [
    'several at once',
    { ...NODE, 'pnpm-lock.yaml': '', 'pyproject.toml': '', 'uv.lock': '', 'go.mod': '' },
    `${PNPM} && uv sync && go mod download`,
  ],
  [
    'packages below the top',
    { 'my web/package.json': manifest(), 'services/api/go.mod': '', 'examples/a/go.mod': '', 'a/b/c/go.mod': '' },
    "(cd 'my web' && npm install --no-package-lock) && (cd services/api && go mod download)",
  ],
  [
    'broken files',
    { 'package.json': '{', 'pnpm-workspace.yaml': '[: {', 'pyproject.toml': '[[', 'uv.lock': '', '.gitignore': '[\n' },
    'uv sync',
  ],
  ['a folder where a file should be', { 'package.json/a': '', 'go.mod': '', 'go.sum/a': '' }, 'go mod download'],
])('the command for %s', (_, files, command) => {
  expect(commandFor(files)).toBe(command);
});

test.each<[Files, string]>([
  [{ 'pnpm-workspace.yaml': 'packages:\n  - apps/**\n', 'pnpm-lock.yaml': '' }, `(cd ../.. && ${PNPM})`],
  [
    { 'package.json': '{"workspaces":{"packages":["./{apps,libs}/*"]}}', 'bun.lock': '' },
    '(cd ../.. && bun install --no-save)',
  ],
  [{ 'package.json': '{"workspaces":["apps/*","!apps/web"]}', 'yarn.lock': '' }, 'npm install --no-package-lock'],
])('a Node package under %j', (files, command) => {
  expect(commandFor({ ...files, 'apps/web/package.json': manifest() }, {}, 'apps/web/')).toBe(command);
});

test.each<[Files, string]>([
  [
    { 'pyproject.toml': '[tool.uv.workspace]\nmembers = ["*"]', 'uv.lock': '', 'a/pyproject.toml': '' },
    'uv sync --all-packages',
  ],
  [{ 'Cargo.toml': '[workspace]\nmembers = ["a"]', 'Cargo.lock': '', 'a/Cargo.toml': '' }, CARGO],
  [{ 'go.work': 'use (\n\t./a // the server\n)\n', 'a/go.mod': '' }, 'go mod download'],
])('a member is set up from its root by $1', (files, command) => {
  expect(commandFor(files, {}, 'a/')).toBe(`(cd .. && ${command})`);
});

test('beside a manifest at the top, only the packages that the person has installed count', () => {
  const files = { 'go.mod': '', 'ui/package.json': manifest(), 'site/package.json': manifest() };
  expect(commandFor(files, { 'ui/node_modules/a': '' })).toBe(
    '(cd ui && npm install --no-package-lock) && go mod download',
  );
});

test("an ignored lock file is taken from the person's folder, and followed there", () => {
  const { world, root, places } = makeCopy({ ...NODE, '.gitignore': '*-lock.yaml\r\n' }, { 'pnpm-lock.yaml': 'a' });
  const setup = detectSetup(places, {});
  expect(setup.command).toBe(`cp "$RALPH_ORIGINAL"/pnpm-lock.yaml . && ${PNPM}`);
  world.write({ 'pnpm-lock.yaml': 'rewritten by the install' }, root);
  expect(detectSetup(places, {})).toEqual(setup);
  world.write({ 'pnpm-lock.yaml': 'b' });
  expect(detectSetup(places, {}).key).not.toBe(setup.key);
});

test('a lock file that the run has deleted is not brought back', () => {
  expect(commandFor(NODE, { 'yarn.lock': '' })).toBe('npm install --no-package-lock');
});

const EXTRAS = `[project]
name = "app"
[project.optional-dependencies]
checks = ["PyTest>=8", "colorama; os_name == 'nt'"]
docs = ["sphinx"]
all = ["app[checks,docs]"]
cpu = ["torch"]
gpu = ["torch"]
[dependency-groups]
dev = ["ruff"]
typing = ["mypy"]
[tool.uv]
conflicts = [[{ extra = "cpu" }, { extra = "gpu" }]]
`;
const RIVALS = ['cpu', 'gpu']
  .map((name) => `${name} = [\n    { name = "torch", version = "2+${name}" },\n]\n`)
  .join('');

test.each<[Files, string]>([
  [venv('.venv', 'app-1', 'pytest-8', 'ruff-1'), 'uv sync --extra checks'],
  [venv('.venv', 'torch-2+gpu', 'mypy-1'), 'uv sync --extra gpu --group typing'],
  [{}, 'uv sync --group typing'],
])('uv installs the extras and groups that the person has: $1', (local, command) => {
  expect(commandFor({ 'pyproject.toml': EXTRAS, 'uv.lock': RIVALS }, local)).toBe(command);
});

test("Poetry follows the person's environment too", () => {
  const text =
    '[tool.poetry]\nname = "app"\nextras.pg = ["psycopg"]\ngroup.ci = { optional = true, dependencies.tox = "4" }';
  expect(commandFor({ 'pyproject.toml': text, 'poetry.lock': '' }, venv('.venv', 'psycopg-3', 'tox-4'))).toContain(
    '(poetry install --extras pg --with ci --no-root ||',
  );
});

test('an environment above the project is copied to the same place', () => {
  expect(commandFor({ 'api/requirements.txt': '', 'api/requirements-docs.txt': '' }, venv('env'), 'api/')).toBe(
    `(cd .. && ${copyOf('env')} env) && ../env/bin/python "$RALPH_SCRIPTS"/install_missing.py requirements.txt`,
  );
});

const MIXED = {
  'package.json': manifest({ workspaces: ['libs/*'] }),
  'package-lock.json': '{\n}\n',
  'libs/a/package.json': manifest(),
  'requirements.txt': '-r pins/base.txt\n',
  'pins/base.txt': 'flask\n',
  'Cargo.toml': '[dependencies]\nlog = "0.4"\n',
  'Cargo.lock': '',
};

test.each([undefined, 'make deps'])('the key follows what is installed, and nothing else (chosen: %s)', (chosen) => {
  const { world, root, places } = makeCopy(MIXED, venv('venv', 'flask-3'));
  const changes = (files: Files, folder = root): boolean => {
    const before = detectSetup(places, {}, chosen).key;
    world.write(files, folder);
    return detectSetup(places, {}, chosen).key !== before;
  };
  const saved = Object.entries(MIXED).map(([name, text]) => [name, `\uFEFF${text.replaceAll('\n', '\r\n')}`]);
  expect(changes(Object.fromEntries(saved))).toBe(false);
  expect(changes({ 'libs/a/package.json': manifest({ scripts: { test: 'x' } }), 'libs/a/index.js': '' })).toBe(false);
  expect(changes({ ...venv('venv', 'other-1'), 'node_modules/a/package.json': manifest() })).toBe(false);
  expect(changes({ 'libs/a/package.json': manifest({ devDependencies: { b: '1' } }) })).toBe(true);
  expect(changes({ 'package-lock.json': '{"a":1}' })).toBe(true);
  expect(changes({ 'pins/base.txt': 'django\n' })).toBe(true);
  expect(changes({ 'Cargo.toml': '[dependencies]\nlog = "0.5"\n' })).toBe(true);
  expect(changes(venv('venv', 'pytest-8'), world.project)).toBe(true);
});

test("the person's own command replaces the detected one", () => {
  const { places } = makeCopy(NODE);
  expect(['make deps', ''].map((chosen) => detectSetup(places, {}, chosen).command)).toEqual(['make deps', '']);
});
