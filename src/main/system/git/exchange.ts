// Commits that are left in another repository for somebody to fetch. Each has a ref named after it, so none is ever
// overwritten, and no ref is written on this side.
import { type Checkout, gitScript } from './git';
import type { Remote } from './network';
import type { Limits } from './output';
import { demand } from './remotes';

export interface Shelf {
  remote: Remote;
  /** The folder of refs. */
  folder: `refs/${string}`;
}

const TRANSFER: Limits = { timeLimitMs: 30 * 60_000 };
const LISTING: Limits = { timeLimitMs: 60_000 };
const PUSH = ['push', '-q', '--no-verify', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'];
const FETCH = ['fetch', '-q', '--no-write-fetch-head', '--refmap=', '--no-tags', '--no-prune', '--no-auto-gc'];
const ID = /^[\da-f]{40,64}$/;

export const TEXT_FILE = 'text';

function refOf({ folder }: Shelf, commit: string): string {
  if (!ID.test(commit)) throw new Error(`"${commit}" is not the id of a commit.`);
  return `${folder}/${commit}`;
}

export async function leaveCommits(checkout: Checkout, shelf: Shelf, commits: string[]): Promise<void> {
  const specs = commits.map((commit) => `${commit}:${refOf(shelf, commit)}`);
  await demand(checkout, shelf.remote, [...PUSH, '--', shelf.remote.target, ...specs], TRANSFER);
}

/** What `known` commits reach is not sent again. Without any, the checkout's refs stand for what it has. */
export async function fetchCommits(
  checkout: Checkout,
  shelf: Shelf,
  commits: string[],
  known: string[],
): Promise<void> {
  const options = ['--no-recurse-submodules', ...known.map((commit) => `--negotiation-tip=${commit}`)];
  const refs = commits.map((commit) => refOf(shelf, commit));
  await demand(checkout, shelf.remote, [...FETCH, ...options, '--', shelf.remote.target, ...refs], TRANSFER);
}

export async function leftCommits(checkout: Checkout, { remote, folder }: Shelf): Promise<string[]> {
  const listed = await demand(checkout, remote, ['ls-remote', '--', remote.target, `${folder}/*`], LISTING);
  return listed
    .split('\n')
    .flatMap((line) => line.split(`\t${folder}/`)[1] ?? [])
    .filter((name) => ID.test(name));
}

/** One that is not there counts as removed. */
export async function removeCommits(checkout: Checkout, shelf: Shelf, commits: string[]): Promise<void> {
  const specs = commits.map((commit) => `:${refOf(shelf, commit)}`);
  await demand(checkout, shelf.remote, [...PUSH, '--', shelf.remote.target, ...specs], LISTING);
}

const COMMIT_TEXT = `blob=$(git hash-object -w --stdin) &&
tree=$(printf '100644 blob %s\\t${TEXT_FILE}\\n' "$blob" | git mktree) &&
git commit-tree --no-gpg-sign -m 'In transit' "$tree"`;

/** A commit without parents, whose one file holds this text. */
export async function commitOfText(checkout: Checkout, text: string): Promise<string> {
  return (await gitScript(checkout, 'commit-tree', COMMIT_TEXT, { input: text })).stdout.trim();
}
