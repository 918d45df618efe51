// Brings files that no commit holds into the person's folder, without writing over anything of theirs.
import { constants, copyFileSync, cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { numbered } from '../../core/flow/names';
import { inside } from '../system/files';
import { statsOf } from '../system/git/trees';
import { filesUnder } from './file-kinds';
import { leftOutFolder, repositoryOf, type TaskContext } from './places';

export function isSame(one: string, other: string): boolean {
  const [a, b] = [statsOf(one), statsOf(other)];
  return Boolean(a?.isFile() && b?.isFile() && a.size === b.size) && readFileSync(one).equals(readFileSync(other));
}

/** Saves a copy of the person's file beside it. Safe to repeat. */
export function setAside(file: string): void {
  const copy = numbered(`${file}.mine`, '-', (name) => existsSync(name) && !isSame(name, file));
  if (!existsSync(copy)) copyFileSync(file, copy, constants.COPYFILE_EXCL);
}

export function copyIntoProject(context: TaskContext, paths: string[]): void {
  const [kept, { root }] = [leftOutFolder(context), repositoryOf(context.state)];
  for (const path of paths.flatMap((each) => [...filesUnder(kept, each)])) {
    const [from, to] = [join(kept, path), inside(root, path)];
    if (isSame(from, to)) continue;
    if (existsSync(to)) setAside(to);
    cpSync(from, to, { verbatimSymlinks: true });
  }
}
