// When a pull request calls for the person.
import type { RunState } from '../state';
import type { PullCommand } from './model';
import { findPull } from './pull';
import { needsPerson, PULL_WORDS, type PullSummary, standingOfPull } from './standing';

/** Nothing more happens to it without them. */
export function isStuck({ isWatched, needsYou, standing }: PullSummary): boolean {
  return isWatched && (needsYou || standing === 'mend-failed' || standing === 'mend-halted');
}

/** Some of its work has not reached a pull request on the forge. */
export function isUndelivered(state: RunState, { branch, isWatched, url }: PullSummary): boolean {
  return isWatched && (!url || Boolean(findPull(state, branch)?.unpushed.length));
}

export function pullNews(
  fact: PullCommand,
  before: RunState,
  after: RunState,
): { headline: string; detail: string } | undefined {
  const [was, pull] = [before, after].map((state) => findPull(state, 'pull' in fact ? fact.pull : undefined));
  if (!was || !pull) return undefined;
  const standing = standingOfPull(after, pull);
  if (standing === standingOfPull(before, was)) return undefined;
  const name = pull.number === undefined ? 'A pull request' : `Pull request ${pull.number}`;
  if (standing === 'merged') return { headline: 'Merged', detail: `${name} was merged.` };
  // What stood behind a trouble that has passed was told before.
  const isNew = needsPerson(standing) && (pull.trouble || !was.trouble);
  return isNew ? { headline: 'Needs you', detail: `${name}: ${PULL_WORDS[standing]}.` } : undefined;
}
