import { distinct, type Folder, stringsOf, tableOf } from './folder';
import { membersOf } from './globs';
import { digestOf, lockIn, withLock } from './lock';
import type { Step } from './types';

const TABLES = ['dependencies', 'dev-dependencies', 'build-dependencies', 'target', 'patch', 'replace'];
/** `fetch` wants the crates of every platform. Without a network, those of this one are enough. */
const FETCH = '(cargo fetch || cargo tree --offline --depth 0)';

export function cargoSteps(packages: Folder[]): Step[] {
  return distinct(packages.filter((folder) => folder.has('Cargo.toml')).map(workspaceRoot)).map(stepAt);
}

function workspaceRoot(folder: Folder): Folder {
  const isRoot = (each: Folder): boolean => 'workspace' in each.toml('Cargo.toml') || !!lockIn(each, 'Cargo.lock');
  return folder.lineage.find(isRoot) ?? folder;
}

function stepAt(root: Folder): Step {
  const lock = lockIn(root, 'Cargo.lock');
  const workspace = tableOf(root.toml('Cargo.toml'), 'workspace');
  const manifests = [root, ...membersOf(root, stringsOf(workspace.members), 'Cargo.toml')].map((each) =>
    each.toml('Cargo.toml'),
  );
  const inputs = [digestOf(lock), workspace.dependencies, manifests.map((each) => TABLES.map((name) => each[name]))];
  return { folder: root, commands: withLock(lock, 'Cargo.lock', FETCH), inputs };
}
