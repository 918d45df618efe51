// Three-way merges between commits. No checkout is touched.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { commitTree } from './commits';
import { type Checkout, git, gitValue, withScratch } from './git';
import { gitFolderOf } from './refs';
import { covers } from './status';
import {
  type Difference,
  differences,
  type Entries,
  indexInfo,
  setEntries,
  sideOf,
  snapshot,
  stage,
  writeTree,
} from './trees';

export interface Sides {
  base: string;
  ours: string;
  theirs: string;
}

export interface MergeOptions {
  /** The side that wins where they conflict. Without one, the files get markers. */
  favour?: 'ours' | 'theirs';
  /** What the markers call our side and theirs. */
  labels?: [string, string];
}

export interface Merged {
  /** A snapshot. It is `ours` itself if their side adds nothing. */
  commit: string;
  conflicts: string[];
  /** The versions of each file that conflicts, as `update-index -z --index-info` reads them. */
  stages: string;
}

export async function mergeCommits(checkout: Checkout, sides: Sides, options: MergeOptions = {}): Promise<Merged> {
  const { base, ours, theirs } = sides;
  const [own, other] = await Promise.all([differences(checkout, base, ours), differences(checkout, base, theirs)]);
  const made = sideOf(own, 'after');
  const news = other.filter(({ path, after }) => !made.has(path) || made.get(path) !== after);
  if (news.length && base === ours) return { commit: theirs, conflicts: [], stages: '' };
  // A file that both sides lack may have been moved by one of them.
  const mayBeMoved = news.some(({ before }) => !before) && other.some(({ path, after }) => !after && made.has(path));
  if (mayBeMoved || overlap(own, news) || overlap(news, own))
    return withScratch((scratch) => mergeContents(checkout, scratch, sides, options));
  return { commit: await snapshot(checkout, ours, sideOf(news, 'after')), conflicts: [], stages: '' };
}

function overlap(one: Difference[], other: Difference[]): boolean {
  const isTouched = covers(one.map(({ path }) => path));
  return other.some(({ path }) => isTouched(path));
}

/** In an empty folder, where git writes only the files that it merges. */
async function mergeContents(
  checkout: Checkout,
  scratch: string,
  { base, ours, theirs }: Sides,
  { favour, labels = ['ours', 'theirs'] }: MergeOptions,
): Promise<Merged> {
  const cwd = join(scratch, 'files');
  mkdirSync(cwd);
  const places = { GIT_DIR: gitFolderOf(checkout), GIT_WORK_TREE: cwd, GIT_INDEX_FILE: join(scratch, 'index') };
  const named = [ours, theirs].flatMap((id, at) => (/^\w+$/.test(id) ? [[`GITHEAD_${id}`, labels[at]]] : []));
  const aside = { cwd, env: { ...checkout.env, ...places, ...Object.fromEntries(named) } };
  await git(aside, ['-c', 'core.sparseCheckout=false', 'read-tree', ours]);
  const before = await writeTree(aside);
  const settings = ['-c', 'core.sparseCheckout=false', '-c', 'merge.directoryRenames=false'];
  await git(aside, [...settings, 'merge-recursive', ...(favour ? [`--${favour}`] : []), base, '--', ours, theirs], {
    expect: [1],
  });
  const stages = await gitValue(aside, ['ls-files', '-u', '-z']);
  const versions = [...stages.matchAll(/(\d+ \w+) (\d)\t([^\0]*)\0/g)];
  const conflicts = [...new Set(versions.map(([, , , path = '']) => path))];
  const version = (path: string, side: string): string | undefined =>
    versions.find((each) => each[3] === path && each[2] === side)?.[1];
  const chosen: Entries = new Map(
    conflicts.map((path) => [
      path,
      favour ? version(path, favour === 'ours' ? '2' : '3') : (version(path, '2') ?? version(path, '3')),
    ]),
  );
  await setEntries(aside, indexInfo(chosen, before));
  if (!favour)
    await stage(
      aside,
      conflicts.filter((path) => chosen.get(path) && existsSync(join(cwd, path))),
    );
  const tree = await writeTree(aside);
  const commit = tree === before ? ours : await commitTree(checkout, tree, { parents: [ours], message: 'Files' });
  return favour ? { commit, conflicts: [], stages: '' } : { commit, conflicts, stages };
}
