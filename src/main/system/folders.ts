import { randomBytes } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { numbered } from '../../core/flow/names';
import { Problem } from '../../core/problem';
import { attempt } from './attempt';
import { causeOf } from './files';

/** Begins the name of the hidden folder in which `replaceFolder` works. */
const REPLACING = '.replacing-';

export interface Entry {
  /** From the folder that was listed, with forward slashes. */
  path: string;
  isDirectory: boolean;
}

/** What a folder holds, by name. One that does not exist holds nothing. A link is never a directory. */
export function entriesIn(folder: string): Entry[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .map((entry) => ({ path: entry.name, isDirectory: entry.isDirectory() }))
      .sort((a, b) => a.path.localeCompare(b.path, 'en', { numeric: true }));
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return [];
    throw new Problem(`Cannot read ${folder}: ${causeOf(error)}.`);
  }
}

export function entriesBelow(folder: string): Entry[] {
  return entriesIn(folder).flatMap((entry) => [
    entry,
    ...(entry.isDirectory ? entriesBelow(join(folder, entry.path)) : []).map((inner) => ({
      ...inner,
      path: posix.join(entry.path, inner.path),
    })),
  ]);
}

export function filesBelow(folder: string): string[] {
  return entriesBelow(folder).flatMap(({ path, isDirectory }) => (isDirectory ? [] : path));
}

/** Letter case does not count, because it does not on macOS and Windows. */
export function isTaken(parent: string, name: string): boolean {
  return entriesIn(parent).some(({ path }) => path.toLowerCase() === name.toLowerCase());
}

/** `name`, or else `name-2` and so on. */
export function freeName(parent: string, name: string): string {
  return numbered(name, '-', (each) => isTaken(parent, each));
}

/** The folder appears whole or not at all: `fill` works on a hidden one beside it. */
export function createFolder(target: string, fill: (staged: string) => void): void {
  const staged = join(dirname(target), `.staged-${randomBytes(4).toString('hex')}`);
  try {
    mkdirSync(staged, { recursive: true });
    fill(staged);
    renameSync(staged, target);
  } catch (error) {
    if (entriesIn(dirname(staged)).length) rmSync(staged, { recursive: true, force: true });
    throw error instanceof Problem ? error : new Problem(`Cannot create ${target}: ${causeOf(error)}.`);
  }
}

/**
 * Puts a changed copy, which `change` works on, in a folder's place, under the name `target`. On any failure the folder
 * is as it was. After a crash between the two renames, `recoverReplaced` makes it so.
 */
export function replaceFolder(folder: string, target: string, change: (staged: string) => void): void {
  const work = join(dirname(folder), REPLACING + basename(folder));
  const [staged, old] = [join(work, 'new'), join(work, 'old')];
  const tidy = (): void => {
    recoverReplaced(dirname(folder));
    if (existsSync(old) && existsSync(staged)) throw new Problem(`An earlier save left ${work}. Move it away first.`);
    // While both exist, the old one counts as not yet replaced.
    for (const each of [old, work]) rmSync(each, { recursive: true, force: true });
  };
  try {
    tidy();
    copyFolder(folder, staged);
    change(staged);
    renameSync(folder, old);
    renameSync(staged, target);
  } catch (error) {
    attempt(tidy);
    throw error instanceof Problem ? error : new Problem(`Cannot save ${target}: ${causeOf(error)}.`);
  }
  // What is left is hidden, and the next listing or save tries again.
  attempt(tidy);
}

/** Puts back each folder that was moved aside for a new version which never arrived. */
export function recoverReplaced(parent: string): void {
  for (const { path } of entriesIn(parent).filter((entry) => entry.isDirectory && entry.path.startsWith(REPLACING))) {
    const work = join(parent, path);
    const isHalfway =
      entriesIn(work).filter((entry) => entry.isDirectory && /^(old|new)$/.test(entry.path)).length === 2;
    if (isHalfway)
      attempt(() => renameSync(join(work, 'old'), join(parent, freeName(parent, path.slice(REPLACING.length)))));
  }
}

/** The folder vanishes at once, and is never seen half deleted. */
export function removeFolder(folder: string): void {
  const hidden = join(dirname(folder), `.removed-${randomBytes(4).toString('hex')}`);
  try {
    renameSync(folder, hidden);
    rmSync(hidden, { recursive: true, force: true });
  } catch (error) {
    throw new Problem(`Cannot remove ${folder}: ${causeOf(error)}.`);
  }
}

/** Links inside it are copied as links. */
export function copyFolder(from: string, to: string): void {
  cpSync(from, to, { recursive: true, verbatimSymlinks: true });
}
