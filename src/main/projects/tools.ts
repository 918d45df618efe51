// The project's own tools, which an agent may run with any arguments: to run one test, say, or to format a file.
import type { Check } from '../../core/flow/checks';
import { commandsIn } from '../agents/shared/shell-line';
import { type Folder, ownFolder, tableOf } from '../workspace/setup/folder';
import { packagesOf } from '../workspace/setup/packages';

const GO = ['go test', 'go build', 'go vet', 'go fmt', 'go list', 'go doc', 'gofmt', 'goimports', 'golangci-lint'];
const CARGO = ['test', 'nextest', 'build', 'check', 'clippy', 'fmt', 'doc'].map((verb) => `cargo ${verb}`);
const PYTHON = ['pytest', 'unittest', 'ruff', 'black', 'isort', 'flake8', 'pylint', 'mypy', 'pyright'];
const PYTHON_FILES = [
  'pyproject.toml',
  'setup.py',
  'setup.cfg',
  'requirements.txt',
  'Pipfile',
  'pytest.ini',
  'tox.ini',
];
const PYTHON_RUNNERS = {
  'uv.lock': 'uv run',
  'poetry.lock': 'poetry run',
  'pdm.lock': 'pdm run',
  Pipfile: 'pipenv run',
};
/** The program of each package. */
const NODE_TOOLS = {
  vitest: 'vitest',
  jest: 'jest',
  mocha: 'mocha',
  ava: 'ava',
  '@playwright/test': 'playwright test',
  typescript: 'tsc',
  eslint: 'eslint',
  oxlint: 'oxlint',
  prettier: 'prettier',
  '@biomejs/biome': 'biome',
  stylelint: 'stylelint',
};
const NODE_MANAGERS = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };
/** Others may deploy, publish or delete. */
const JUDGING_SCRIPT = /^(test|lint|format|fmt|typecheck|type-check|check|build)(:[\w:-]+)?$/;
/** The beginning of a check, up to the tool that it runs. */
const TOOL_OF_CHECK = new RegExp(
  String.raw`^(?:(?:\w+ run|\S*python[\d.]* -m) )*(?:\S*/)?(?:${[...GO, ...CARGO, ...PYTHON, 'node --test', '(?:mvnw?|gradlew?|dotnet|swift|mix|deno|bun) test', 'bundle exec (?:rspec|rubocop)'].join('|')})(?= |$)`,
);

export function detectTools(project: string, checks: Check[]): string[] {
  const root = ownFolder(project);
  const ofChecks = checks
    .flatMap(({ command }) => commandsIn(command))
    .flatMap((each) => TOOL_OF_CHECK.exec(each) ?? []);
  return [...new Set([...ofChecks, ...[root, ...packagesOf(root)].flatMap(toolsIn)])];
}

function toolsIn(folder: Folder): string[] {
  return [
    ...(folder.has('go.mod', 'go.work') ? GO : []),
    ...(folder.has('Cargo.toml') ? [...CARGO, 'rustfmt'] : []),
    ...(folder.has(...PYTHON_FILES) ? pythonTools(folder) : []),
    ...(folder.has('package.json') ? nodeTools(folder) : []),
  ];
}

function pythonTools(folder: Folder): string[] {
  const runner = Object.entries(PYTHON_RUNNERS).find(([file]) => folder.has(file))?.[1];
  const settings = [...PYTHON_FILES, '.pre-commit-config.yaml', 'requirements-dev.txt'].map((name) =>
    folder.text(name),
  );
  const used = PYTHON.filter(
    (tool) => ['pytest', 'ruff'].includes(tool) || settings.some((text) => text.includes(tool)),
  );
  const venv = ['.venv', 'venv'].find((name) => folder.has(name));
  const leads = ['', 'python -m ', 'python3 -m ', ...(runner ? [`${runner} `] : []), ...(venv ? [`${venv}/bin/`] : [])];
  return used.flatMap((tool) => leads.map((lead) => lead + tool));
}

function nodeTools(folder: Folder): string[] {
  const manifest = folder.json('package.json');
  const manager = Object.entries(NODE_MANAGERS).find(([file]) => folder.lineage.some((each) => each.has(file)))?.[1];
  const packages = { ...tableOf(manifest, 'dependencies'), ...tableOf(manifest, 'devDependencies') };
  const programs = Object.entries(NODE_TOOLS).flatMap(([name, program]) => (name in packages ? program : []));
  const scripts = Object.keys(tableOf(manifest, 'scripts')).filter((name) => JUDGING_SCRIPT.test(name));
  const leads = ['npx ', ...(manager === 'pnpm' ? ['pnpm exec '] : []), ...(manager ? [`${manager} `] : [])];
  return [
    'node --test',
    ...(scripts.includes('test') ? [`${manager ?? 'npm'} test`] : []),
    ...scripts.map((name) => `${manager ?? 'npm'} run ${name}`),
    ...programs.flatMap((program) => leads.map((lead) => lead + program)),
  ];
}
