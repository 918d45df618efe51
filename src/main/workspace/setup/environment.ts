// Keeps what runs in a worktree away from the person's folder and environments.
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { attempt } from '../../system/attempt';
import type { Environment } from '../../system/environment';
import { relativeWithin } from '../../system/files';
import { type Folder, projectFolder, type SetupPlaces } from './folder';
import { packagesOf } from './packages';
import { PDM_ENV } from './pdm';
import { PIPENV_ENV } from './pipenv';
import { POETRY_ENV } from './poetry';
import { pythonManager } from './pyproject';
import { isPython, standIn } from './python';
import { BIN, importsFrom, isVenv } from './venvs';

/** Shared with the person's folder, these would hand one side what the other has built. */
const OUTPUTS = ['UV_PROJECT_ENVIRONMENT', 'CARGO_TARGET_DIR', 'CARGO_BUILD_TARGET_DIR'];
/** Only names that we know: the project may be a home folder, with much in it that is not the project's. */
const POINTERS = [
  ...OUTPUTS,
  ...['VIRTUAL_ENV', 'PYTHONPATH', 'MYPYPATH', 'UV_PROJECT', 'UV_WORKING_DIR', 'UV_PYTHON', 'PIP_PYTHON'],
  ...['PIPENV_PIPFILE', 'PDM_PROJECT', 'NODE_PATH', 'GOWORK', 'BUNDLE_GEMFILE', 'RUBYLIB', 'PERL5LIB', 'CLASSPATH'],
];
const BUILT = /(^|\/)(node_modules\/\.bin$|(target|build|dist|out)(\/|$))/;

/** The environment for agents, checks, hooks and set-up in the worktree. */
export function worktreeEnvironment(places: SetupPlaces, env: Environment): Environment {
  if (places.root === places.original) return env;
  const result = { ...env };
  const move = (name: string, isMoved: (way: string) => boolean): void => {
    const entries = env[name]?.split(delimiter).map((entry) => {
      const way = wayInOriginal(places, entry);
      return way !== undefined && isMoved(way) ? join(places.root, way) : entry;
    });
    if (entries) result[name] = entries.join(delimiter);
  };
  for (const name of POINTERS) move(name, () => true);
  // Any other folder holds tools that the worktree will never have, such as an ignored toolchain.
  move(
    'PATH',
    (way) => BUILT.test(way) || isVenv(dirname(join(places.original, way))) || existsSync(join(places.root, way)),
  );
  for (const name of OUTPUTS) if (isOutside(places, result[name])) delete result[name];

  const packages = packagesOf(projectFolder(places)).filter(isPython);
  if (packages[0] && isOutside(places, result.VIRTUAL_ENV)) replaceVenv(result, packages[0]);
  const managers = packages.map((folder) => pythonManager(folder)?.name);
  if (managers.includes('poetry')) confinePoetry(result);
  if (managers.includes('pipenv')) Object.assign(result, PIPENV_ENV);
  if (managers.includes('pdm')) Object.assign(result, PDM_ENV);
  return result;
}

function wayInOriginal({ root, original }: SetupPlaces, path: string): string | undefined {
  if (!isAbsolute(path) || relativeWithin(root, path) !== undefined) return undefined;
  return relativeWithin(original, path) ?? relativeWithin(real(original), real(path));
}

function isOutside({ root }: SetupPlaces, path: string | undefined): boolean {
  return !!path && isAbsolute(path) && relativeWithin(root, path) === undefined;
}

function real(path: string): string {
  return attempt(() => realpathSync.native(path)) ?? path;
}

/** One that does not import the project stays on the PATH behind the worktree's: it may hold Poetry, or the agent. */
function replaceVenv(env: Environment, folder: Folder): void {
  const [active, own] = [env.VIRTUAL_ENV ?? '', standIn(folder).path];
  const { original } = folder.places;
  const isEditable = [...new Set([original, real(original)])].some((path) => importsFrom(active, path));
  const kept = env.PATH?.split(delimiter).filter((entry) => !isEditable || resolve(entry) !== join(active, BIN));
  env.PATH = [join(own, BIN), ...(kept ?? [])].join(delimiter);
  env.VIRTUAL_ENV = own;
}

/** Poetry installs into any environment that is active, and fails if that is yet to be made. */
function confinePoetry(env: Environment): void {
  Object.assign(env, POETRY_ENV);
  delete env.CONDA_PREFIX;
  if (env.VIRTUAL_ENV && !isVenv(env.VIRTUAL_ENV)) delete env.VIRTUAL_ENV;
}
