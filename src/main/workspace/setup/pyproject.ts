// What a pyproject.toml asks for, and which tool looks after it.
import { type Folder, stringsOf, tableOf } from './folder';
import { isMember } from './globs';
import { type Lock, lockIn } from './lock';
import { nearestVenvs, normalName, venvsIn } from './venvs';

export interface PythonManager {
  name: 'uv' | 'poetry' | 'pipenv' | 'pdm';
  /** Where the lock file and the environment belong. */
  root: Folder;
  lock: Lock | undefined;
}

export function pythonManager(folder: Folder): PythonManager | undefined {
  return uvOrPoetry(folder) ?? pipenvOrPdm(folder);
}

/** An environment in the person's folder is copied instead, which needs neither the tool nor a network. */
function pipenvOrPdm(root: Folder): PythonManager | undefined {
  if (!root.has('Pipfile', 'pyproject.toml') || nearestVenvs(root).length) return undefined;
  const lock = lockIn(root, 'pdm.lock', 'Pipfile.lock');
  if (lock?.name === 'pdm.lock') return { name: 'pdm', root, lock };
  const isPipenv = root.has('Pipfile') && (lock || !root.has('requirements.txt'));
  return isPipenv ? { name: 'pipenv', root, lock } : undefined;
}

function uvOrPoetry(folder: Folder): PythonManager | undefined {
  if (!folder.has('pyproject.toml', 'uv.lock', 'poetry.lock')) return undefined;
  const workspace = folder.lineage.slice(1).find((above) => isMember(above, uvPatterns(above), folder));
  const root = workspace ?? folder;
  const lock = lockIn(root, 'uv.lock', 'poetry.lock');
  if (lock) return { name: lock.name === 'uv.lock' ? 'uv' : 'poetry', root, lock };
  // Either tool would have left a lock file, so an environment without one was filled by pip.
  if (venvsIn(root).length) return undefined;
  const tools = tableOf(root.toml('pyproject.toml'), 'tool');
  const name = (['uv', 'poetry'] as const).find((each) => each in tools);
  return name && { name, root, lock };
}

export function uvPatterns(root: Folder): string[] {
  const { members, exclude } = tableOf(root.toml('pyproject.toml'), 'tool', 'uv', 'workspace');
  return [...stringsOf(members), ...stringsOf(exclude).map((pattern) => `!${pattern}`)];
}

export function projectName(folder: Folder): string {
  const manifest = folder.toml('pyproject.toml');
  return normalName(String(tableOf(manifest, 'project').name ?? tableOf(manifest, 'tool', 'poetry').name ?? ''));
}

/** The parts that decide what is installed. A console script is installed too. */
export function dependencyParts(folder: Folder): unknown[] {
  const manifest = folder.toml('pyproject.toml');
  const [project, poetry] = [tableOf(manifest, 'project'), tableOf(manifest, 'tool', 'poetry')];
  return [
    ['name', 'requires-python', 'dependencies', 'optional-dependencies', 'scripts', 'entry-points'].map(
      (key) => project[key],
    ),
    ['name', 'dependencies', 'dev-dependencies', 'group', 'extras', 'source', 'packages', 'scripts'].map(
      (key) => poetry[key],
    ),
    [manifest['dependency-groups'], manifest['build-system'], tableOf(manifest, 'tool', 'uv')],
  ];
}
