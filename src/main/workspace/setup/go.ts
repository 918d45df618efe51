import { distinct, type Folder } from './folder';
import { digestOf, lockIn } from './lock';
import type { Step } from './types';

export function goSteps(packages: Folder[]): Step[] {
  return distinct(packages.filter((folder) => folder.has('go.mod', 'go.work')).map(workspaceRoot)).map(stepAt);
}

function workspaceRoot(folder: Folder): Folder {
  const above = folder.lineage.find((each) => lockIn(each, 'go.work'));
  return above && modulesOf(above).some(({ way }) => way === folder.way) ? above : folder;
}

function stepAt(root: Folder): Step {
  const modules = [root, ...modulesOf(root)];
  // A go.work is often one person's own, and ignored.
  const locks = ['go.work', 'go.work.sum'].map((name) => lockIn(root, name));
  const commands = locks.flatMap((lock) => lock?.fetch ?? []);
  if (!root.has('vendor/modules.txt')) commands.push('go mod download');
  const inputs = [digestOf(locks[0]), modules.map((module) => [module.digest('go.mod'), module.digest('go.sum')])];
  return { folder: root, commands, inputs };
}

/** Those that the folder's go.work lists. */
export function modulesOf(root: Folder): Folder[] {
  const text = (lockIn(root, 'go.work')?.source.text('go.work') ?? '').replace(/\/\/.*/g, '');
  return [...text.matchAll(/^[ \t]*use\s*(?:\(([^)]*)\)|(.+))/gm)]
    .flatMap(([, block, line]) => (block ?? line ?? '').match(/"[^"]*"|\S+/g) ?? [])
    .map((way) => root.child(way.replaceAll('"', '')));
}
