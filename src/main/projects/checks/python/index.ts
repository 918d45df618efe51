import { type Folder, type Table, tableOf } from '../../../workspace/setup/folder';
import { callsIn, programOf, unquoted } from '../calls';
import { readFile, readToml } from '../files';
import type { Commands } from '../types';
import { workflowFiles } from '../workflow-files';
import { PythonEnvironment } from './environment';
import { testCommand } from './tests';

export function pythonChecks(folder: Folder): Commands {
  const tools = tableOf(readToml(folder, 'pyproject.toml'), 'tool');
  const env = new PythonEnvironment(folder);
  // A tool may be configured for an editor or for pre-commit alone, and be no part of the environment.
  const run = (tool: string, args: string[] | undefined): string | undefined =>
    args && env.has(tool) !== false ? [env.python(tool), '-m', tool, ...args].join(' ') : undefined;
  return {
    lint: run('ruff', env.files.length ? ruffArguments(folder, tools) : undefined),
    typecheck: run('mypy', mypyArguments(folder, tools)),
    tests: testCommand(env),
  };
}

/** Given a folder, Ruff keeps to its `include` and `exclude`. */
function ruffArguments(folder: Folder, tools: Table): string[] | undefined {
  const own = ['.ruff.toml', 'ruff.toml'].find((name) => folder.has(name));
  if (!own && !tools.ruff) return undefined;
  const settings = own ? readToml(folder, own) : tableOf(tools.ruff);
  return ['check', ...['fix', 'fix-only'].flatMap((key) => (settings[key] ? `--no-${key}` : [])), '.'];
}

/** Any path on its command line replaces those in its settings. */
function mypyArguments(folder: Folder, tools: Table): string[] | undefined {
  const own = ['mypy.ini', '.mypy.ini'].find((name) => folder.has(name));
  const keys = own ? (iniKeys(folder, own) ?? []) : tools.mypy ? Object.keys(tools.mypy) : iniKeys(folder, 'setup.cfg');
  if (!keys) return undefined;
  return keys.some((key) => /^(files|packages|modules)$/i.test(key)) ? [] : (statedPaths(folder) ?? ['.']);
}

function iniKeys(folder: Folder, name: string): string[] | undefined {
  const sections = readFile(folder, name).split(/^(?=\[)/m);
  if (!sections.some((section) => section.startsWith('[mypy'))) return undefined;
  return sections.find((section) => section.startsWith('[mypy]'))?.match(/^\w+(?=\s*[=:])/gm) ?? [];
}

/** What the project gives mypy wherever it runs it itself. */
function statedPaths(folder: Folder): string[] | undefined {
  const texts = [...workflowFiles(folder), '.gitlab-ci.yml', 'tox.ini', 'Makefile'].map((name) => folder.text(name));
  const lines = texts.flatMap((text) => text.match(/^[^#\n]*\bmypy [^\n]*/gm) ?? []);
  const calls = lines.flatMap((line) => callsIn(line.replace(/^[\s@-]*(run:|commands *=)?/, '')));
  const stated = calls.map(({ words }) => {
    const [program, ...args] = programOf(words);
    if (program !== 'mypy') return [];
    return args.flatMap((arg, at) => {
      if (/^(-p|--package)$/.test(args[at - 1] ?? '')) return /^[\w.]+$/.test(arg) ? ['-p', arg] : [];
      const isValue = /^--(config-file|exclude|cache-dir)$/.test(args[at - 1] ?? '');
      return !isValue && folder.has(unquoted(arg)) ? arg : [];
    });
  });
  return stated.find((paths) => paths.length > 0);
}
