import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { textIfAny } from '../attempt';
import { type Checkout, git, gitValue } from './git';

function lineIn(folder: string, name: string): string | undefined {
  return textIfAny(join(folder, name))?.trimEnd();
}

/** The folder in which git keeps a linked worktree's own head and index. */
export function adminFolder(root: string): string | undefined {
  const target = lineIn(root, '.git')?.match(/^gitdir: (.+)$/)?.[1];
  return target && resolve(root, target);
}

/** Where a checkout's own head and index are. */
export function gitFolderOf({ cwd, env }: Checkout): string {
  return env.GIT_DIR ?? adminFolder(cwd) ?? join(cwd, '.git');
}

/** Where its objects, refs and hooks are. */
export function commonFolderOf(checkout: Checkout): string {
  const own = gitFolderOf(checkout);
  return resolve(own, lineIn(own, 'commondir') ?? '.');
}

/** The full name of the branch that is checked out, or nothing on a detached head. */
export function currentBranch(checkout: Checkout): Promise<string> {
  return gitValue(checkout, ['symbolic-ref', '-q', 'HEAD'], { expect: [1] });
}

export async function revision(checkout: Checkout, name: 'HEAD' | `refs/${string}`): Promise<string | undefined> {
  return (await gitValue(checkout, ['rev-parse', '-q', '--verify', `${name}^{commit}`], { expect: [1] })) || undefined;
}

/** For any name of an object that does not begin with a dash. */
export async function shortId(checkout: Checkout, name: string): Promise<string | undefined> {
  const args = ['rev-parse', '-q', '--verify', '--short=12', name];
  return (await gitValue(checkout, args, { expect: [1, 128] })) || undefined;
}

export function branchTip(checkout: Checkout, branch: string): Promise<string | undefined> {
  return revision(checkout, `refs/heads/${branch}`);
}

interface Leniency {
  /** A repository that is broken, or lacks a commit, is no failure: nothing is listed, or set. */
  isLenient?: boolean;
}

/** Each ref's commit, by its full name. A pattern is a glob, or names a folder of refs. */
export async function listRefs(
  checkout: Checkout,
  patterns: string[],
  { isLenient }: Leniency = {},
): Promise<Map<string, string>> {
  const { stdout } = await git(checkout, ['for-each-ref', '--format=%(refname) %(objectname)', ...patterns], {
    expect: isLenient ? [128] : [],
  });
  return new Map([...stdout.matchAll(/^(\S+) (\w+)$/gm)].map(([, name = '', id = '']) => [name, id]));
}

/** Sets each ref, or deletes one that has no commit: all of them or none. */
export async function updateRefs(
  checkout: Checkout,
  refs: [name: string, commit?: string][],
  { isLenient }: Leniency = {},
): Promise<void> {
  const input = refs.map(([name, commit]) => (commit ? `update ${name} ${commit}\n` : `delete ${name}\n`)).join('');
  if (input) await git(checkout, ['update-ref', '--stdin'], { input, expect: isLenient ? [128] : [] });
}

/** Makes a branch where a detached head is, and moves onto it. No file changes. It fails if the name is taken. */
export async function branchHere(checkout: Checkout, branch: string): Promise<void> {
  await git(checkout, ['update-ref', `refs/heads/${branch}`, 'HEAD', '']);
  await git(checkout, ['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
}

/** The checkout that has this branch: the given one, or another worktree of its repository. */
export async function checkoutOf(checkout: Checkout, branch: string): Promise<Checkout | undefined> {
  const ref = `refs/heads/${branch}`;
  if ((await currentBranch(checkout)) === ref) return checkout;
  const entries = (await gitValue(checkout, ['worktree', 'list', '--porcelain'])).split('\n\n');
  const cwd = entries.find((entry) => entry.split('\n').includes(`branch ${ref}`))?.match(/^worktree (.+)/)?.[1];
  return cwd && existsSync(cwd) ? { ...checkout, cwd } : undefined;
}

/** With whatever it holds. A folder that git does not know as a worktree stays. */
export async function removeLinkedWorktree(checkout: Checkout, folder: string): Promise<void> {
  await git(checkout, ['worktree', 'remove', '-f', '-f', folder], { expect: [128] });
}

const OPERATIONS = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

/** What has been begun in a checkout and not finished, such as a merge. */
export function unfinishedOperation(checkout: Checkout): string | undefined {
  return Object.entries(OPERATIONS).find(([file]) => existsSync(join(gitFolderOf(checkout), file)))?.[1];
}

/** A branch is not checked out while it is being rebased, but must not move then. */
export function isBeingRebased(checkout: Checkout, branch: string): boolean {
  const names = ['rebase-merge', 'rebase-apply'].map((folder) => lineIn(gitFolderOf(checkout), `${folder}/head-name`));
  return names.includes(`refs/heads/${branch}`);
}

/** Whether a file that was written at this time was written by a stash, a reset or a switch. Git logs those just afterwards. */
export async function wasWrittenByGit(checkout: Checkout, atMs: number): Promise<boolean> {
  const args = ['log', '--walk-reflogs', '--no-show-signature', '--date=unix', '--format=%gd %gs', 'HEAD', '--'];
  const log = await gitValue(checkout, args, { expect: [128] });
  const delays = [...log.matchAll(/^HEAD@\{(\d+)\} (reset|checkout|rebase)\b/gm)].map(
    ([, at]) => Number(at) - Math.floor(atMs / 1000),
  );
  return delays.some((delay) => delay >= 0 && delay <= 2);
}
