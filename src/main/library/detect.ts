// What a project's own files say about how it is checked and set up. Nothing here runs any of it.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CHECK_NAMES, type Check, type CheckName } from '../../core/flow/checks';
import { LIMITS } from '../../core/limits';
import { messageOf, Problem } from '../../core/problem';
import { readText } from '../system/files';
import { ownFolder } from '../workspace/setup/folder';
import { nodeManager } from '../workspace/setup/node';
import { pythonManager } from '../workspace/setup/pyproject';
import { quoted } from '../workspace/setup/shell';
import { nearestVenvs, PYTHON } from '../workspace/setup/venvs';

type Commands = Partial<Record<CheckName, string>>;
type Detector = (folder: Folder) => Commands;

interface Folder {
  path: string;
  has(...names: string[]): boolean;
  /** The text of the first of these files that exists, else nothing. */
  read(...names: string[]): string;
}

interface Manifest {
  scripts?: Record<string, unknown>;
}

/** The names that scripts and Make targets go by, best first. */
const TARGETS: Record<CheckName, string[]> = {
  lint: ['lint'],
  typecheck: ['typecheck', 'type-check', 'check-types', 'check:types', 'tsc'],
  tests: ['test', 'tests', 'check'],
  build: ['build'],
};

function folderAt(project: string): Folder {
  const find = (names: string[]): string | undefined => names.find((name) => existsSync(join(project, name)));
  return {
    path: project,
    has: (...names) => find(names) !== undefined,
    read: (...names) => {
      const name = find(names);
      return name ? readText(join(project, name), LIMITS.configBytes, name).trim() : '';
    },
  };
}

function byTarget(commandFor: (target: string) => string | undefined): Commands {
  return Object.fromEntries(CHECK_NAMES.map((name) => [name, TARGETS[name].map(commandFor).find(Boolean)]));
}

function manifestOf(folder: Folder): Manifest {
  const text = folder.read('package.json');
  try {
    return JSON.parse(text || '{}') ?? {};
  } catch (error) {
    throw new Problem(`package.json is not valid JSON: ${messageOf(error)}.`);
  }
}

const node: Detector = (folder) => {
  const { scripts } = manifestOf(folder);
  const manager = nodeManager(ownFolder(folder.path));
  return byTarget((target) => {
    const script = scripts?.[target];
    // `npm init` writes a test script that only fails.
    if (typeof script !== 'string' || script.includes('no test specified')) return undefined;
    // `bun test` is Bun's own runner, whatever the script says.
    return target === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${target}`;
  });
};

const make: Detector = (folder) => {
  const rules = [...folder.read('GNUmakefile', 'makefile', 'Makefile').matchAll(/^([\w][^:=#\n]*)::?(?![:=])/gm)];
  const targets = rules.flatMap(([, names = '']) => names.split(/\s+/));
  return byTarget((target) => (targets.includes(target) ? `make ${target}` : undefined));
};

const cargo: Detector = (folder) =>
  folder.has('Cargo.toml') ? { typecheck: 'cargo check', tests: 'cargo test', build: 'cargo build' } : {};

const go: Detector = (folder) =>
  folder.has('go.mod') ? { lint: 'go vet ./...', tests: 'go test ./...', build: 'go build ./...' } : {};

function pythonOf(project: string): string {
  const folder = ownFolder(project);
  const manager = pythonManager(folder);
  if (manager?.lock) return `${manager.name} run python`;
  const [venv] = nearestVenvs(folder);
  return venv ? quoted(`${folder.wayTo(venv)}/${PYTHON}`) : 'python3';
}

const python: Detector = (folder) => {
  const configs = [
    'pyproject.toml',
    'setup.cfg',
    'setup.py',
    'tox.ini',
    'pytest.ini',
    'requirements.txt',
    'requirements-dev.txt',
  ];
  if (!folder.has(...configs)) return {};
  const text = configs.map((name) => folder.read(name)).join('\n');
  const run = `${pythonOf(folder.path)} -m`;
  const usesPytest = /\bpytest\b/.test(text) || folder.has('pytest.ini', 'conftest.py', 'tests', 'test');
  return {
    lint: /^\[tool\.ruff/m.test(text) || folder.has('ruff.toml', '.ruff.toml') ? `${run} ruff check .` : undefined,
    typecheck: /^\[(tool\.)?mypy/m.test(text) || folder.has('mypy.ini') ? `${run} mypy .` : undefined,
    tests: usesPytest ? `${run} pytest` : undefined,
  };
};

/** For each kind of check, a command that the project spells out beats one that its language implies. */
export function detectChecks(project: string): { checks: Check[]; notices: string[] } {
  const notices: string[] = [];
  const found = [node, make, cargo, go, python].map((detect): Commands => {
    try {
      return detect(folderAt(project));
    } catch (error) {
      notices.push(`${messageOf(error)} No checks were taken from it.`);
      return {};
    }
  });
  const checks = CHECK_NAMES.flatMap((name) => {
    const command = found.map((commands) => commands[name]).find(Boolean);
    return command ? [{ name, command }] : [];
  });
  return { checks, notices };
}
