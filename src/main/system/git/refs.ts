// Starting git blocks the engine for some milliseconds, and most refs are a one-line file. Any other goes to git.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Checkout, git, gitValue } from './git';

const COMMIT_ID = /^[0-9a-f]{40,64}$/;
/** What HEAD names in a repository that keeps its refs in a table. */
const PLACEHOLDER = 'refs/heads/.invalid';

function lineIn(folder: string, name: string): string | undefined {
  try {
    return readFileSync(join(folder, name), 'utf8').trimEnd();
  } catch {
    return undefined;
  }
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

function looseRef(checkout: Checkout, name: string): string | undefined {
  return lineIn(name === 'HEAD' ? gitFolderOf(checkout) : commonFolderOf(checkout), name);
}

function looseBranch(checkout: Checkout): string | undefined {
  const ref = looseRef(checkout, 'HEAD')?.match(/^ref: (refs\/heads\/.+)$/)?.[1];
  return ref === PLACEHOLDER || ref?.includes('..') ? undefined : ref;
}

/** The full name of the branch that is checked out, or nothing on a detached head. */
export async function currentBranch(checkout: Checkout): Promise<string> {
  const ref = looseBranch(checkout);
  // A branch can itself be another name for a branch.
  if (ref && COMMIT_ID.test(looseRef(checkout, ref) ?? '')) return ref;
  return gitValue(checkout, ['symbolic-ref', '-q', 'HEAD'], { expect: [1] });
}

export async function revision(checkout: Checkout, name: 'HEAD' | `refs/${string}`): Promise<string | undefined> {
  const loose = looseRef(checkout, (name === 'HEAD' && looseBranch(checkout)) || name);
  if (loose && COMMIT_ID.test(loose)) return loose;
  return (await gitValue(checkout, ['rev-parse', '-q', '--verify', `${name}^{commit}`], { expect: [1] })) || undefined;
}

export function branchTip(checkout: Checkout, branch: string): Promise<string | undefined> {
  return revision(checkout, `refs/heads/${branch}`);
}

/** Each ref's commit, by its full name. A pattern is a glob, or names a folder of refs. */
export async function listRefs(checkout: Checkout, patterns: string[]): Promise<Map<string, string>> {
  const { stdout } = await git(checkout, ['for-each-ref', '--format=%(refname) %(objectname)', ...patterns]);
  return new Map([...stdout.matchAll(/^(\S+) (\w+)$/gm)].map(([, name = '', id = '']) => [name, id]));
}

/** Sets each ref, or deletes one that has no commit: all of them or none. */
export async function updateRefs(checkout: Checkout, refs: [name: string, commit?: string][]): Promise<void> {
  const input = refs.map(([name, commit]) => (commit ? `update ${name} ${commit}\n` : `delete ${name}\n`)).join('');
  if (input) await git(checkout, ['update-ref', '--stdin'], { input });
}

/** The checkout that has this branch: the given one, or another worktree of its repository. */
export async function checkoutOf(checkout: Checkout, branch: string): Promise<Checkout | undefined> {
  const ref = `refs/heads/${branch}`;
  if ((await currentBranch(checkout)) === ref) return checkout;
  if (!existsSync(join(commonFolderOf(checkout), 'worktrees'))) return undefined;
  const entries = (await gitValue(checkout, ['worktree', 'list', '--porcelain'])).split('\n\n');
  const cwd = entries.find((entry) => entry.split('\n').includes(`branch ${ref}`))?.match(/^worktree (.+)/)?.[1];
  return cwd && existsSync(cwd) ? { ...checkout, cwd } : undefined;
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
export function wasWrittenByGit(checkout: Checkout, atMs: number): boolean {
  const log = lineIn(gitFolderOf(checkout), 'logs/HEAD') ?? '';
  const delays = [...log.matchAll(/ (\d+) [+-]\d{4}\t(reset|checkout|rebase)\b/g)].map(
    ([, at]) => Number(at) - Math.floor(atMs / 1000),
  );
  return delays.some((delay) => delay >= 0 && delay <= 2);
}
