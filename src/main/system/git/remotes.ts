// Other repositories. Each verb fails with a `ForgeTrouble`, runs no hook and asks no question.
import { ForgeTrouble, type Trouble } from '../../../core/forge/trouble';
import type { CloneProgress } from '../../../core/forge/types';
import { type Checkout, git, gitValue } from './git';
import { overNetwork, type Remote, troubleIn } from './network';
import type { Limits } from './output';
import { currentBranch } from './refs';

const LISTING: Limits = { timeLimitMs: 60_000 };
const TRANSFER: Limits = { timeLimitMs: 10 * 60_000 };
const CLONING_MS = 60 * 60_000;
const CLONING_STEPS: Record<string, CloneProgress['step']> = {
  Receiving: 'download',
  Resolving: 'unpack',
  Updating: 'files',
};

export interface ProjectRemote {
  name: string;
  /** As in the settings. Each of the three may hold a password. */
  written: string;
  /** After `insteadOf`. */
  fetchUrl: string;
  pushUrl: string;
}

/** The remote that the branch follows, else `origin`, else the only one. Without a branch, the one that is checked out. */
export async function projectRemote(checkout: Checkout, branch?: string): Promise<ProjectRemote | undefined> {
  const ask = (...args: string[]): Promise<string> => gitValue(checkout, args, { expect: [1, 128] });
  const names = (await ask('remote')).split('\n').filter(Boolean);
  if (names.length === 0) return undefined;
  const followed = async (): Promise<string> =>
    ask('config', '--get', `branch.${branch ?? (await currentBranch(checkout)).replace('refs/heads/', '')}.remote`);
  const name = names.length === 1 ? names[0] : [await followed(), 'origin'].find((each) => names.includes(each));
  if (!name) return undefined;
  const [written, fetchUrl, pushUrl] = await Promise.all([
    ask('config', '--get-all', `remote.${name}.url`),
    ask('remote', 'get-url', '--', name),
    ask('remote', 'get-url', '--push', '--', name),
  ]);
  return { name, written: written.split('\n')[0] ?? '', fetchUrl, pushUrl };
}

/** Each branch's commit, by its short name: of these branches, or of all. */
export async function remoteTips(
  checkout: Checkout,
  remote: Remote,
  branches?: string[],
): Promise<Map<string, string>> {
  const args = ['ls-remote', '--heads', '--', remote.target, ...(branches ?? []).map(refOf)];
  const listed = [...(await demand(checkout, remote, args, LISTING)).matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm)];
  const tips = listed.map(([, commit = '', name = '']) => [name, commit] as const);
  // A pattern matches the end of a name.
  return new Map(tips.filter(([name]) => branches?.includes(name) ?? true));
}

/** Gives the branch's commit, or undefined if there is no such branch. Only objects arrive: no ref is written. */
export async function fetchBranch(checkout: Checkout, remote: Remote, branch: string): Promise<string | undefined> {
  const tip = (await remoteTips(checkout, remote, [branch])).get(branch);
  if (!tip) return undefined;
  const only = ['--no-write-fetch-head', '--refmap=', '--no-tags', '--no-prune', '--no-recurse-submodules'];
  await demand(checkout, remote, ['fetch', '-q', ...only, '--', remote.target, refOf(branch)], TRANSFER);
  const isHere = (await git(checkout, ['cat-file', '-e', tip], { expect: [1] })).code === 0;
  // It was rewritten between the two questions.
  if (!isHere) throw new ForgeTrouble('offline', `The branch ${branch} changed while it was being read.`);
  return tip;
}

/** `behind`: the branch has commits that this one lacks. They have been fetched, and `tip` is the newest. */
export type Push =
  { result: 'pushed' } | { result: 'behind'; tip: string } | { result: 'protected' | 'trouble'; trouble: Trouble };

/** Never forced. A commit that the branch already holds counts as pushed, so it is safe to repeat. */
export async function pushCommit(checkout: Checkout, remote: Remote, commit: string, branch: string): Promise<Push> {
  // An empty source would delete the branch, and a plus sign would force it.
  if (!/^[\da-f]{40,64}$/.test(commit)) throw new Error(`"${commit}" is not the id of a commit.`);
  const only = ['--porcelain', '--no-verify', '--no-follow-tags', '--recurse-submodules=no'];
  try {
    // Its own hook would do this. A forge may take the pointers without the files that they stand for.
    if (await usesLfs(checkout, commit))
      await demand(checkout, remote, ['lfs', 'push', '--', remote.target, commit], TRANSFER);
    const args = ['push', ...only, '--', remote.target, `${commit}:${refOf(branch)}`];
    const { code, stdout, stderr } = await overNetwork(checkout, remote, args, TRANSFER);
    if (code === 0) return { result: 'pushed' };
    const isBehind = /\[rejected\]/.test(stdout) || /cannot lock ref|incorrect old value/.test(stdout + stderr);
    const tip = isBehind ? await fetchBranch(checkout, remote, branch) : undefined;
    if (!tip) throw troubleIn(`${stderr}\n${stdout.replace(/^!\t\S+\t/gm, '')}`, remote.signIn?.token);
    const holdsIt = (await git(checkout, ['merge-base', '--is-ancestor', commit, tip], { expect: [1] })).code === 0;
    return holdsIt ? { result: 'pushed' } : { result: 'behind', tip };
  } catch (error) {
    if (!(error instanceof ForgeTrouble)) throw error;
    return { result: error.trouble.kind === 'protected' ? 'protected' : 'trouble', trouble: error.trouble };
  }
}

/** Where Git LFS is not set up, files are committed whole. */
async function usesLfs(checkout: Checkout, commit: string): Promise<boolean> {
  const holds = async (...args: string[]): Promise<boolean> => (await git(checkout, args, { expect: [1] })).code === 0;
  return (
    (await holds('config', '--get', 'filter.lfs.clean')) &&
    holds('grep', '-qF', 'filter=lfs', commit, '--', ':(top,glob)**/.gitattributes')
  );
}

/** Into the checkout's folder, which has to be empty. A cancelled clone rejects with the signal's reason. */
export async function cloneInto(
  checkout: Checkout,
  remote: Remote,
  signal?: AbortSignal,
  tell?: (progress: CloneProgress) => void,
): Promise<void> {
  const onStderr = (text: string): void => {
    const [, verb = '', percent] = [...text.matchAll(/(Receiving|Resolving|Updating) \w+: +(\d+)%/g)].at(-1) ?? [];
    const step = CLONING_STEPS[verb];
    if (step) tell?.({ step, percent: Number(percent) });
  };
  const args = ['clone', '--progress', '--no-recurse-submodules', '--', remote.target, '.'];
  await demand(checkout, remote, args, { timeLimitMs: CLONING_MS, signal, onStderr });
}

/** @package */
export async function demand(checkout: Checkout, remote: Remote, args: string[], limits: Limits): Promise<string> {
  const { code, stdout, stderr } = await overNetwork(checkout, remote, args, limits);
  limits.signal?.throwIfAborted();
  if (code !== 0) throw troubleIn(stderr, remote.signIn?.token);
  return stdout;
}

function refOf(branch: string): string {
  if (!/^[^ :*?[\\^~\p{Cc}]+$/u.test(branch)) throw new ForgeTrouble('refused', `“${branch}” cannot name a branch.`);
  return `refs/heads/${branch}`;
}
