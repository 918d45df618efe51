// Work that is in a stash, or on a branch that has been left.
import { type Checkout, git, gitValue } from './git';
import { revision } from './refs';

/** The stashes and the tips of branches that were made at this time or later. */
export async function tipsSince(checkout: Checkout, atMs: number): Promise<string[]> {
  const flags = ['--no-show-signature', '--format=%H', `--max-age=${Math.floor(atMs / 1000)}`];
  const lists = await Promise.all([
    gitValue(checkout, ['stash', 'list', ...flags]),
    gitValue(checkout, ['log', '--no-walk', '--branches', ...flags]),
  ]);
  return lists.flatMap((list) => list.split('\n')).filter(Boolean);
}

/** Brings one of those into the files, uncommitted. */
export async function bringBack(checkout: Checkout, tip: string): Promise<void> {
  const isStash = tip === (await revision(checkout, 'refs/stash'));
  await git(checkout, isStash ? ['stash', 'pop', '-q'] : ['merge', '-q', '--squash', '--ff', '-Xtheirs', tip]);
}
