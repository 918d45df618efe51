import type { Folder } from './folder';
import { isIgnored } from './globs';
import { theirFile } from './shell';

export interface Lock {
  name: string;
  /** The folder whose file counts: the worktree's, or the person's. */
  source: Folder;
  /** The commands that bring it into the worktree. */
  fetch: string[];
}

/**
 * The first of these files that the project has. One that git ignores counts only in the person's folder: whatever
 * the worktree has by that name was left by an earlier set-up or build.
 */
export function lockIn(folder: Folder, ...names: string[]): Lock | undefined {
  const { theirs } = folder;
  for (const name of names.filter((each) => folder.has(each) || theirs.has(each))) {
    const isBorrowed = isIgnored(folder, name);
    const source = isBorrowed ? theirs : folder;
    if (source.has(name)) return { name, source, fetch: isBorrowed ? [`cp ${theirFile(folder, name)} .`] : [] };
  }
  return undefined;
}

export function digestOf(lock: Lock | undefined): string | undefined {
  return lock?.source.digest(lock.name);
}

/** For a tool that cannot be told to write no lock file. */
export function withLock(lock: Lock | undefined, name: string, command: string): string[] {
  return lock ? [...lock.fetch, command] : [command, `rm -f ${name}`];
}
