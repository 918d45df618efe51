// Snapshots: commits that only stand for a set of files. Their cost grows with what differs, not with the repository.
import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../attempt';
import { quotedValue } from './config';
import { type Checkout, exactPaths, git, gitFields, gitValue, withEnv, withScratch } from './git';
import { covers } from './status';

export const SUBMODULE_MODE = '160000';
/** Beyond this, matching each path against the index costs more than going through all of it. */
const MANY_PATHS = 200;

/** `MODE ID`. Undefined stands for no file. */
export type Entry = string | undefined;
export type Entries = Map<string, Entry>;

export interface Difference {
  path: string;
  before: Entry;
  after: Entry;
}

export async function differences(checkout: Checkout, from: string, to: string): Promise<Difference[]> {
  return from === to ? [] : rawDifferences(checkout, ['diff-tree', '-r', from, to]);
}

/** From a commit to the index. */
export function stagedDifferences(checkout: Checkout, from: string): Promise<Difference[]> {
  return rawDifferences(checkout, ['diff-index', '--cached', '--ita-invisible-in-index', from]);
}

async function rawDifferences(checkout: Checkout, [verb = '', ...args]: string[]): Promise<Difference[]> {
  const { stdout } = await git(checkout, [verb, '-z', '--raw', '--no-renames', '--ignore-submodules=none', ...args]);
  const entry = (mode = '', id = ''): Entry => (Number(mode) ? `${mode} ${id}` : undefined);
  return [...stdout.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/g)].map(([, was, is, old, id, path = '']) => ({
    path,
    before: entry(was, old),
    after: entry(is, id),
  }));
}

export async function changedPaths(checkout: Checkout, from: string, to: string): Promise<string[]> {
  return (await differences(checkout, from, to)).map(({ path }) => path);
}

export function sideOf(changes: Difference[], side: 'before' | 'after'): Entries {
  return new Map(changes.map((change) => [change.path, change[side]]));
}

/** A child of `parent` with these entries in place of its own, or `parent` itself if there are none. */
export async function snapshot(checkout: Checkout, parent: string, entries: Entries): Promise<string> {
  if (entries.size === 0) return parent;
  const [gone, present] = [false, true].map((is) => [...entries].filter(([, entry]) => Boolean(entry) === is));
  const stream = [
    // The same files give the same commit, and the last line leaves the ref unwritten.
    'commit refs/ralph/snapshot\nmark :1\ncommitter Ralph Studio <ralph-studio@localhost> 1 +0000',
    `data 5\nFiles\nfrom ${parent}^0`,
    ...(gone ?? []).map(([path]) => `D ${quotedValue(path)}`),
    ...(present ?? []).map(([path, entry]) => `M ${entry} ${quotedValue(path)}`),
    '\nget-mark :1\nreset refs/ralph/snapshot\n',
  ];
  return gitValue(checkout, ['-c', 'core.fsync=none', 'fast-import', '--quiet'], { input: stream.join('\n') });
}

/** As `update-index -z --index-info` reads them. `anyId` shows how long an id is here. */
export function indexInfo(entries: Entries, anyId: string): string {
  return [...entries].map(([path, entry]) => `${entry ?? `0 ${'0'.repeat(anyId.length)}`}\t${path}\0`).join('');
}

export async function setEntries(checkout: Checkout, info: string): Promise<void> {
  if (info) await git(checkout, ['update-index', '-z', '--index-info'], { input: info });
}

/** Makes the index match the working tree at exactly these paths. */
export async function stage(checkout: Checkout, paths: string[]): Promise<void> {
  // Git refuses to look for a file behind a link.
  const buried = new Set(paths.filter((path) => fileAbove(checkout.cwd, path)));
  const others = paths.filter((path) => !buried.has(path));
  await untrack(checkout, [...buried]);
  await updateIndex(checkout, ['--add', '--remove', '--replace'], others);
}

/** Takes these paths out of the index, and leaves their files. */
export function untrack(checkout: Checkout, paths: string[]): Promise<void> {
  return updateIndex(checkout, ['--force-remove'], paths);
}

async function updateIndex(checkout: Checkout, flags: string[], paths: string[]): Promise<void> {
  if (paths.length)
    await git(checkout, ['update-index', ...flags, '-z', '--stdin'], { input: `${paths.join('\0')}\0` });
}

/** Those of these files that are byte for byte as in the commit. Git calls one changed if it would now store it another way. */
export async function unaltered(checkout: Checkout, commit: string, paths: string[]): Promise<string[]> {
  const files = paths.filter((path) => statsOf(join(checkout.cwd, path))?.isFile() && !/^"|\n/.test(path));
  if (files.length === 0) return [];
  const [entries, ids] = await Promise.all([
    entriesAt(checkout, commit, files),
    gitValue(checkout, ['hash-object', '--no-filters', '--stdin-paths'], { input: `${files.join('\n')}\n` }),
  ]);
  return ids.split('\n').flatMap((id, at) => (entries.get(files[at] ?? '')?.endsWith(id) ? (files[at] ?? []) : []));
}

export function writeTree(checkout: Checkout): Promise<string> {
  return gitValue(checkout, ['write-tree']);
}

/** Makes the index and the files match the last commit. They may differ from it only at `paths`, if those are given. */
export async function restore(checkout: Checkout, paths?: string[]): Promise<void> {
  // `git restore` cannot put a file in place of a folder.
  const nests = (all: string[]): boolean => all.map((path) => dirname(path)).some(covers(all));
  if (paths && paths.length <= MANY_PATHS && !nests(paths)) return restoreOnly(checkout, paths);
  await git(checkout, ['-c', 'checkout.workers=0', 'read-tree', '--reset', '-u', '--no-recurse-submodules', 'HEAD']);
}

/** The same at exactly these paths. Changes at any other stay. */
export async function restoreOnly(checkout: Checkout, paths: string[]): Promise<void> {
  if (paths.length === 0) return;
  const { args, input } = exactPaths(paths);
  await git(
    checkout,
    ['restore', '-q', '--source=HEAD', '--staged', '--worktree', '--no-recurse-submodules', ...args],
    { input },
  );
}

/** A commit's entries at exactly these paths. */
export async function entriesAt(checkout: Checkout, commit: string, paths: string[]): Promise<Entries> {
  const entries: Entries = new Map(paths.map((path) => [path, undefined]));
  const scope = paths.length > MANY_PATHS ? [] : paths;
  const listing = paths.length
    ? await gitValue(checkout, ['--literal-pathspecs', 'ls-tree', '-r', '-z', '--full-tree', commit, '--', ...scope])
    : '';
  for (const [, mode, id, path = ''] of listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g))
    if (entries.has(path)) entries.set(path, `${mode} ${id}`);
  return entries;
}

/** What is on disk at these paths, where it differs from `commit`. The checkout's own index is not used. */
export async function entriesOnDisk(checkout: Checkout, commit: string, paths: string[]): Promise<Entries> {
  if (paths.length === 0) return new Map();
  // Git goes by the earlier entry for line ends, and for modes that the file system cannot hold.
  const known = await entriesAt(checkout, commit, paths);
  const isStageable = (path: string): boolean => {
    const stats = statsOf(join(checkout.cwd, path));
    return (
      stats !== undefined &&
      !fileAbove(checkout.cwd, path) &&
      (!stats.isDirectory() || Boolean(known.get(path)?.startsWith(SUBMODULE_MODE)))
    );
  };
  const present = paths.filter(isStageable);
  const listing = await withScratch(async (folder) => {
    const aside = withEnv(checkout, { GIT_INDEX_FILE: join(folder, 'index') });
    await setEntries(aside, indexInfo(new Map(present.map((path) => [path, known.get(path)])), commit));
    await stage(aside, present);
    return gitFields(aside, ['ls-files', '-s', '-z']);
  });
  const found = new Map(listing.map((line) => [line.slice(line.indexOf('\t') + 1), line.split(' ', 2).join(' ')]));
  return new Map(paths.flatMap((path) => (found.get(path) === known.get(path) ? [] : [[path, found.get(path)]])));
}

/** The file or link that stands in place of one of a path's folders. */
export function fileAbove(root: string, path: string): string | undefined {
  const names = dirname(path).split('/');
  return names
    .map((_, depth) => names.slice(0, depth + 1).join('/'))
    .find((folder) => folder !== '.' && statsOf(join(root, folder))?.isDirectory() === false);
}

/** Undefined also for a path that leaves `root`, or that has a link in place of one of its folders. */
export function statsWithin(root: string, path: string): ReturnType<typeof statsOf> {
  return path.split('/').includes('..') || fileAbove(root, path)
    ? undefined
    : statsOf(join(root, path.replace(/\/$/, '')));
}

/** Undefined also where a file stands in place of one of its folders. */
export function statsOf(path: string): ReturnType<typeof lstatSync> {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }));
}
