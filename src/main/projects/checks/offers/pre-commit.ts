import { type Folder, listOf, stringsOf, type Table, tableOf } from '../../../workspace/setup/folder';
import { readYaml } from '../files';
import { PythonEnvironment } from '../python/environment';
import type { Step } from './types';

/** For these hooks, the command that judges the whole project and rewrites nothing. */
const DIRECT = new Map([
  ['ruff', 'ruff check --no-fix .'],
  ['ruff-check', 'ruff check --no-fix .'],
  ['ruff-format', 'ruff format --check .'],
  ['black', 'black --check .'],
  ['isort', 'isort --check-only .'],
]);
const FIXING = /^--(fix|exit-non-zero-on-fix|show-fixes)$/;

export function preCommitSteps(root: Folder, file: string): Step[] {
  const config = readYaml(root, file);
  const hooks = listOf(config.repos).flatMap((repo) => listOf(tableOf(repo).hooks).map((hook) => tableOf(hook)));
  if (hooks.length === 0) return [];
  const env = new PythonEnvironment(root);
  const scriptOf = (hook: Table): string => {
    const { id, entry, language, pass_filenames: takesFiles } = hook;
    const args = stringsOf(hook.args).filter((arg) => !FIXING.test(arg));
    if (/^(system|script|unsupported)/.test(String(language)) && takesFiles === false && args.length === 0)
      return String(entry);
    const direct = DIRECT.get(String(id));
    const isNarrowed = args.length > 0 || [hook, config].some((each) => each.files || each.exclude);
    if (direct && !isNarrowed && env.has(direct.split(' ')[0] ?? '')) return direct;
    return `pre-commit run ${String(id)} --all-files`;
  };
  return hooks
    .filter(({ id, stages }) => /^[\w.-]+$/.test(String(id)) && runsOnCommit(stages ?? config.default_stages))
    .map((hook) => ({ script: scriptOf(hook), folder: root, variables: [] }));
}

function runsOnCommit(stages: unknown): boolean {
  return stages === undefined || stringsOf(stages).some((stage) => /^(pre-)?commit$/.test(stage));
}
