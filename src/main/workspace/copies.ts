// Files that git does not carry and the project needs. Each worktree gets private copies of them.
import { constants, existsSync, readlinkSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { basename, isAbsolute, join, resolve } from 'node:path';
import type { LocalFile } from '../../core/api/models';
import { ALL_VIEW_PATHS, PLANS_FOLDER } from '../../core/flow/view-paths';
import { relativeWithin } from '../system/files';
import { covers } from '../system/git/status';
import { fileAbove, statsOf, statsWithin } from '../system/git/trees';
import { filesUnder, isEnvironment, isOutput } from './file-kinds';

/** What is copied without being chosen. */
const MOST = { bytesEach: 20 * 2 ** 20, filesEach: 2000, bytes: 100 * 2 ** 20 };

/** The ignored paths that could be copied, each from the repository's root, with those that are by default. */
export function localFiles(root: string, prefix: string, ignored: string[]): LocalFile[] {
  const isView = covers([...ALL_VIEW_PATHS, PLANS_FOLDER].map((path) => prefix + path));
  let room = MOST.bytes;
  return ignored
    .filter(
      (path) => !isView(path) && !isEnvironment(join(root, path)) && !/(^|\/)(__pycache__\/|\.DS_Store)$/.test(path),
    )
    .sort((a, b) => Number(a.endsWith('/')) - Number(b.endsWith('/')))
    .map((path) => {
      const bytes =
        isOutput(root, path) || existsSync(join(root, path, '.git')) ? undefined : smallSize(join(root, path));
      const isUsual = bytes !== undefined && bytes <= room;
      if (isUsual) room -= bytes;
      return { path: path.replace(/\/$/, ''), isUsual };
    });
}

export function smallSize(path: string, most: { bytesEach: number; filesEach: number } = MOST): number | undefined {
  if (!existsSync(path)) return undefined;
  let [bytes, count] = [0, 0];
  const real = realpathSync(path);
  for (const file of filesUnder(real, '.')) {
    bytes += Number(statsOf(join(real, file))?.size ?? 0);
    count += 1;
    if (bytes > most.bytesEach || count > most.filesEach) return undefined;
  }
  return bytes;
}

/** Differs if a file at or under the path does. */
export function fingerprintOf(path: string): string {
  const stamps = [...filesUnder(path, '.')].map((file) => {
    const stats = statsOf(join(path, file));
    return stats?.isFile() ? `${file} ${stats.size} ${Math.round(Number(stats.mtimeMs))}` : file;
  });
  return stamps.sort().join('\n');
}

/**
 * Makes a path under `toRoot` the same as under `fromRoot`, and says whether that took a copy. Nothing is written through a
 * link. With `asItIs` nothing is read through one, and otherwise it becomes a copy of what it leads to, so that it gives no way out.
 */
export async function copyOver(fromRoot: string, toRoot: string, path: string, asItIs = false): Promise<boolean> {
  // Without a last slash, which would follow a link.
  const [from, to] = [resolve(join(fromRoot, path)), resolve(join(toRoot, path))];
  if (!(asItIs ? statsWithin(fromRoot, path) : existsSync(from)) || fileAbove(toRoot, path)) return false;
  const source = asItIs ? from : realpathSync(from);
  if (statsOf(to) && fingerprintOf(source) === fingerprintOf(to)) return false;
  await rm(to, { recursive: true, force: true });
  await cp(source, to, {
    recursive: true,
    preserveTimestamps: true,
    verbatimSymlinks: true,
    mode: constants.COPYFILE_FICLONE,
    filter: (each) => {
      const stats = statsOf(each);
      return Boolean(stats?.isFile() || stats?.isSymbolicLink() || (stats?.isDirectory() && !isEnvironment(each)));
    },
  });
  return true;
}

/** A copied link that names a place in the person's folder now names that place in the worktree. */
export function turnLinksInward(original: string, root: string, path: string): void {
  for (const link of [...filesUnder(root, path)].map((each) => join(root, each))) {
    const target = statsOf(link)?.isSymbolicLink() ? readlinkSync(link) : '';
    const inner = isAbsolute(target) ? relativeWithin(original, target) : undefined;
    if (inner === undefined) continue;
    rmSync(link);
    symlinkSync(join(root, inner), link);
  }
}

/** Those of these new files that are private copies, moved out from under their ignore rule. They are still the person's. */
export function movedCopies(original: string, root: string, copies: string[], added: string[]): string[] {
  if (added.length === 0) return [];
  const marksOf = (folder: string, path: string): string[] => {
    const stats = statsOf(join(folder, path));
    return [`name ${basename(path)}`, `stamp ${stats?.size} ${Math.round(Number(stats?.mtimeMs))}`];
  };
  const gone = copies.flatMap((path) => [...filesUnder(original, path)]).filter((path) => !statsOf(join(root, path)));
  const marks = new Set(gone.flatMap((path) => marksOf(original, path)));
  return added.filter((path) => marksOf(root, path).some((mark) => marks.has(mark)));
}
