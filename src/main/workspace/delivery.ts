// The only step that touches the person's branch or folder. Their uncommitted edits stay so, on top of the new commit.
import { copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '../../core/problem';
import { type Advance, advance } from '../system/git/advance';
import { publish } from '../system/git/commits';
import { type Checkout, GitError, withEnv } from '../system/git/git';
import { flaggedPaths } from '../system/git/listings';
import { mergeCommits } from '../system/git/merge';
import { branchTip, checkoutOf, gitFolderOf, isBeingRebased, revision, unfinishedOperation } from '../system/git/refs';
import {
  type Difference,
  differences,
  type Entries,
  entriesAt,
  entriesOnDisk,
  fileAbove,
  indexInfo,
  SUBMODULE_MODE,
  sideOf,
  snapshot,
  stagedDifferences,
  statsOf,
} from '../system/git/trees';
import { filesUnder } from './file-kinds';
import { setAside } from './left-out';

/** An editor's git holds the lock for a moment now and then. */
const PATIENCE_MS = 10_000;
const PAUSE_MS = 50;

export interface Delivery extends Pick<Advance, 'branch' | 'from' | 'to' | 'follower' | 'reason'> {
  witness?: `refs/${string}`;
  /** The person's own edits that are among the new commits. */
  admitted?: Entries;
  /** Where both have changed the same lines: the files in which theirs stand, and those in which the new ones do. */
  keepsMine?: string[];
  takesTheirs?: string[];
}

export type Delivered =
  { result: 'done' | 'moved' } | { result: 'busy'; cause: string } | { result: 'clash'; files: string[] };

/** `store` has the commits, which have been published. Anything but `done` has changed nothing. Safe to repeat. */
export async function deliver(store: Checkout, delivery: Delivery): Promise<Delivered> {
  const { branch, from, to, witness } = delivery;
  const deadline = Date.now() + PATIENCE_MS;
  const changes = await differences(store, from, to);
  let refusals = 0;
  for (;;) {
    const tip = await branchTip(store, branch);
    if (tip !== from)
      return { result: tip === to || (witness && (await revision(store, witness)) === to) ? 'done' : 'moved' };
    const checkout = await checkoutOf(store, branch);
    const operation = checkout ? unfinishedOperation(checkout) : isBeingRebased(store, branch) && 'rebase';
    if (operation)
      return { result: 'busy', cause: `A git ${operation} is unfinished in your folder. Finish or abort it` };

    const scratch =
      checkout &&
      (refusals || delivery.admitted?.size || !looksUntouched(checkout.cwd, changes)) &&
      mkdtempSync(join(tmpdir(), 'ralph-delivery-'));
    try {
      const plan = scratch
        ? await planAroundEdits(checkout, delivery, changes, scratch)
        : { files: checkout && { before: from, after: to } };
      if ('result' in plan) return plan;
      const { result, output } = await advance(checkout ?? store, { ...delivery, ...plan });
      if (result === 'done') return { result };
      if (result === 'in-the-way' && ++refusals === 1) continue;
      if (result === 'in-the-way' && refusals > 5) throw new GitError('read-tree', output);
      if (Date.now() > deadline) {
        const lock = join(gitFolderOf(checkout ?? store), 'index.lock');
        const cause =
          result === 'locked'
            ? `Another program is using your repository. Close it or, if there is none, delete ${lock}`
            : `Git could not move ${branch}. ${output.trim()}`;
        return { result: 'busy', cause };
      }
    } finally {
      if (scratch) rmSync(scratch, { recursive: true, force: true });
    }
    await sleep(PAUSE_MS);
  }
}

/** Git refuses to write over an edit, but not over an ignored file, and it brings back one that was deleted. */
function looksUntouched(root: string, changes: Difference[]): boolean {
  return changes.every(
    ({ path, before }) =>
      (statsOf(join(root, path)) !== undefined) === (before !== undefined) && !fileAbove(root, path),
  );
}

/** Merges the person's edits to the changed files with the new commit, both as they are on disk and as they are staged. */
async function planAroundEdits(
  checkout: Checkout,
  { from, to, admitted = new Map(), keepsMine = [], takesTheirs = [] }: Delivery,
  changes: Difference[],
  scratch: string,
): Promise<Pick<Advance, 'files' | 'edits'> | Delivered> {
  requireRoom(checkout.cwd, changes);
  const index = join(scratch, 'index');
  copyFileSync(join(gitFolderOf(checkout), 'index'), index);
  const frozen = withEnv(checkout, { GIT_INDEX_FILE: index });
  const flagged = await flaggedPaths(frozen);
  if (flagged.unmerged.length)
    return { result: 'busy', cause: 'Your folder has conflicts that are not resolved. Resolve them' };
  const sparse = new Set(flagged.sparse);
  const paths = changes
    .filter(
      ({ path, before }) =>
        !before?.startsWith(SUBMODULE_MODE) && !(sparse.has(path) && !statsOf(join(checkout.cwd, path))),
    )
    .map(({ path }) => path);
  const changed = new Set([...changes.map(({ path }) => path), ...admitted.keys()]);
  const onDisk = await entriesOnDisk(checkout, from, [...new Set([...paths, ...admitted.keys()])]);
  const staged = sideOf(
    (await stagedDifferences(frozen, from)).filter(({ path }) => changed.has(path)),
    'after',
  );

  const [base, before] = await Promise.all([snapshot(checkout, from, admitted), snapshot(checkout, from, onDisk)]);
  const stagedBefore = await snapshot(checkout, from, new Map([...staged, ...admitted]));
  const [files, entries] = [
    { base, ours: before, theirs: to },
    { base, ours: stagedBefore, theirs: to },
  ];
  const tried = await Promise.all([files, entries].map((sides) => mergeCommits(checkout, sides)));
  const clashes = [...new Set(tried.flatMap(({ conflicts }) => conflicts))];
  const open = clashes.filter((path) => !keepsMine.includes(path) && !takesTheirs.includes(path));
  if (open.length) return { result: 'clash', files: open };

  const yielded = clashes.filter((path) => takesTheirs.includes(path));
  const settled = async (sides: typeof files, at: number, given: string[]): Promise<string> => {
    if (!tried[at]?.conflicts.length) return tried[at]?.commit ?? to;
    const [mine, theirs] = await Promise.all(
      (['ours', 'theirs'] as const).map((favour) => mergeCommits(checkout, sides, { favour })),
    );
    return snapshot(checkout, mine?.commit ?? to, await entriesAt(checkout, theirs?.commit ?? to, given));
  };
  // A staged version that is not the one on disk has no copy, so it stays.
  const [after, stagedAfter] = await Promise.all([
    settled(files, 0, yielded),
    settled(
      entries,
      1,
      yielded.filter((path) => staged.get(path) === onDisk.get(path)),
    ),
  ]);
  for (const path of yielded) if (existsSync(join(checkout.cwd, path))) setAside(join(checkout.cwd, path));

  const touched = [
    ...new Set([
      ...onDisk.keys(),
      ...staged.keys(),
      ...(await differences(checkout, to, after)).map(({ path }) => path),
      ...(await differences(checkout, to, stagedAfter)).map(({ path }) => path),
    ]),
  ];
  const final = await entriesAt(checkout, stagedAfter, touched);
  // Their index has to find its contents in their own repository.
  const blobs = [...final.values()].flatMap((entry) =>
    entry && !entry.startsWith(SUBMODULE_MODE) ? (entry.split(' ')[1] ?? []) : [],
  );
  if (blobs.length) await publish(checkout, blobs);
  const current = await entriesAt(checkout, before, [...new Set([...onDisk.keys(), ...staged.keys()])]);
  return {
    files: { before, after },
    edits: { index, before: indexInfo(current, from), after: indexInfo(final, from) },
  };
}

/** A folder where a file has to go, or a file where a folder has to, cannot be merged. */
function requireRoom(root: string, changes: Difference[]): void {
  const gone = new Set(changes.filter(({ after }) => !after).map(({ path }) => path));
  for (const { path, before, after } of changes.filter((each) => each.after)) {
    const isFolder =
      statsOf(join(root, path))?.isDirectory() && ![before, after].some((entry) => entry?.startsWith(SUBMODULE_MODE));
    const obstacle = (isFolder ? [...filesUnder(root, path)] : [fileAbove(root, path)]).find(
      (each) => each && !gone.has(each),
    );
    if (obstacle)
      throw new Problem(
        `Your own ${obstacle} stands where the work needs ${path}. Move it aside, then try again.`,
        'conflict',
      );
  }
}
