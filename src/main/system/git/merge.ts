// Three-way merges between commits. No checkout is touched.
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { commitTree } from './commits';
import { type Checkout, git, gitValue, splitZ } from './git';
import { noteDifferences } from './known-differences';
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
  if (mayBeMoved || overlap(own, news) || overlap(news, own)) return mergeContents(checkout, sides, options);
  const commit = await snapshot(checkout, ours, sideOf(news, 'after'));
  const theirPaths = sideOf(other, 'after');
  noteDifferences(ours, commit, news);
  noteDifferences(
    theirs,
    commit,
    own.filter(({ path }) => !theirPaths.has(path)),
  );
  return { commit, conflicts: [], stages: '' };
}

function overlap(one: Difference[], other: Difference[]): boolean {
  const isTouched = covers(one.map(({ path }) => path));
  return other.some(({ path }) => isTouched(path));
}

/** In an empty folder, where git writes only the files that it merges. */
async function mergeContents(
  checkout: Checkout,
  { base, ours, theirs }: Sides,
  { favour, labels = ['ours', 'theirs'] }: MergeOptions,
): Promise<Merged> {
  const cwd = mkdtempSync(join(tmpdir(), 'ralph-merge-'));
  const places = { GIT_DIR: gitFolderOf(checkout), GIT_WORK_TREE: cwd, GIT_INDEX_FILE: `${cwd}.index` };
  const named = [ours, theirs].flatMap((id, at) => (/^\w+$/.test(id) ? [[`GITHEAD_${id}`, labels[at]]] : []));
  const aside = { cwd, env: { ...checkout.env, ...places, ...Object.fromEntries(named) } };
  try {
    await git(aside, ['-c', 'core.sparseCheckout=false', 'read-tree', ours]);
    const before = await writeTree(aside);
    const settings = ['-c', 'core.sparseCheckout=false', '-c', 'merge.directoryRenames=false'];
    await git(aside, [...settings, 'merge-recursive', ...(favour ? [`--${favour}`] : []), base, '--', ours, theirs], {
      expect: [1],
    });
    const stages = await gitValue(aside, ['ls-files', '-u', '-z']);
    const versions = splitZ(stages).map((line) => /^(\d+ \w+) (\d)\t(.*)$/s.exec(line) ?? []);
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
  } finally {
    for (const path of [cwd, places.GIT_INDEX_FILE]) rmSync(path, { recursive: true, force: true });
  }
}
