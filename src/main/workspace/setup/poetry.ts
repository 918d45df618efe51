import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../system/attempt';
import type { Environment } from '../../system/environment';
import { isWindows } from '../../system/platform';
import { quoted } from '../../system/quoting';
import { wantedExtras } from './extras';
import { type Folder, namesIn, tableOf } from './folder';
import { digestOf, withLock } from './lock';
import { dependencyParts, type PythonManager, projectName } from './pyproject';
import type { Step } from './types';
import { installedIn, isVenv } from './venvs';

/** Whatever the person's settings say, the environment is in the worktree, and goes when that does. */
export const POETRY_ENV: Environment = { POETRY_VIRTUALENVS_CREATE: 'true', POETRY_VIRTUALENVS_IN_PROJECT: 'true' };

export function poetryStep({ root, lock }: PythonManager, env: Environment): Step {
  const { theirs } = root;
  const venv = [join(theirs.path, '.venv'), cachedVenv(theirs, env), env.VIRTUAL_ENV].find((at) => at && isVenv(at));
  const installed = venv ? installedIn(venv) : new Map<string, string>();
  const groups = tableOf(root.toml('pyproject.toml'), 'tool', 'poetry', 'group');
  const flags = wantedExtras(root, installed).flatMap(({ kind, name }) => {
    if (kind === 'extra') return `--extras ${quoted(name)}`;
    return tableOf(groups, name).optional ? `--with ${quoted(name)}` : [];
  });
  // Poetry fails on an application that is not laid out as a package, unless it is told so.
  if (venv && venv !== env.VIRTUAL_ENV && !installed.has(projectName(theirs))) flags.push('--no-root');
  const install = ['poetry install', ...flags].join(' ');
  // It refuses a lock file that is behind the manifest.
  const command = lock ? `(${install} || (poetry lock && ${install}))` : install;
  return {
    folder: root,
    commands: withLock(lock, 'poetry.lock', command),
    inputs: [digestOf(lock), dependencyParts(root)],
    env: POETRY_ENV,
  };
}

/** Poetry names an environment in its cache after a hash of the project's path. */
function cachedVenv(project: Folder, env: Environment): string | undefined {
  const path = attempt(() => realpathSync(project.path)) ?? '';
  const hash = createHash('sha256')
    .update(isWindows ? path.toLowerCase() : path)
    .digest('base64url');
  const home = env.POETRY_VIRTUALENVS_PATH ?? join(env.POETRY_CACHE_DIR ?? cacheFolder(env), 'virtualenvs');
  const name = namesIn(home, 1000).findLast((each) => each.includes(`-${hash.slice(0, 8)}-py`));
  return name && join(home, name);
}

function cacheFolder({ HOME = '', LOCALAPPDATA = '', XDG_CACHE_HOME }: Environment): string {
  if (isWindows) return join(LOCALAPPDATA, 'pypoetry', 'Cache');
  if (process.platform === 'darwin') return join(HOME, 'Library', 'Caches', 'pypoetry');
  return join(XDG_CACHE_HOME || join(HOME, '.cache'), 'pypoetry');
}
