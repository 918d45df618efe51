// A pull request's branch on the remote. Nothing here forces, and git is believed before the forge, which lags.
import { ForgeTrouble } from '../../core/forge/trouble';
import type { PullRequest } from '../../core/forge/types';
import { isAncestor, mergeBase } from '../system/git/commits';
import { mergeCommits } from '../system/git/merge';
import { fetchBranch, pushCommit, remoteTips } from '../system/git/remotes';
import { storeCheckout } from '../workspace/places';
import type { Visit } from './visit';

const MOST_REMEMBERED = 1000;
/** Whether two commits conflict, by their ids. */
const compared = new Map<string, boolean>();

/** Records what is on the remote, and gives whether the branch is there. */
export async function syncBranch(visit: Visit): Promise<boolean> {
  const { branch, checkout, connection } = visit;
  const listed = (await remoteTips(checkout, connection.remote, [branch])).get(branch);
  if (!listed || listed === visit.pull.pushed) return Boolean(listed);
  const tip = await fetchBranch(checkout, connection.remote, branch);
  if (tip) await noteTip(visit, tip);
  return Boolean(tip);
}

async function noteTip(visit: Visit, commit: string): Promise<void> {
  const { pushed, unpushed } = visit.pull;
  // A crash came between our push and its record.
  if (unpushed.some((each) => each.commit === commit)) return visit.record({ type: 'pull-pushed', commit });
  if (!pushed && !(await lastHeldBy(visit, commit)))
    throw new ForgeTrouble(
      'refused',
      `The remote has a branch ${visit.branch} already, with other work on it. Rename or delete that one.`,
    );
  await visit.record({ type: 'pull-moved', commit });
}

async function lastHeldBy({ pull, checkout }: Visit, tip: string): Promise<string | undefined> {
  for (const { commit } of pull.unpushed.toReversed()) if (await isAncestor(checkout, commit, tip)) return commit;
  return undefined;
}

export async function push(visit: Visit, commit: string): Promise<void> {
  const outcome = await pushCommit(visit.checkout, visit.connection.remote, commit, visit.branch);
  if (outcome.result === 'pushed') return visit.record({ type: 'pull-pushed', commit });
  if (outcome.result === 'behind') return noteTip(visit, outcome.tip);
  const { kind, message, until } = outcome.trouble;
  throw new ForgeTrouble(kind, message, { until });
}

/** Work that the merge has missed starts again from the base, so that is fetched first. */
export async function noteEnd(visit: Visit, { state, head }: PullRequest): Promise<void> {
  const { base } = visit.state;
  if (state === 'merged' && base) {
    const commit = await fetchBranch(visit.checkout, visit.connection.remote, base.branch);
    if (commit) await visit.run.record({ type: 'base-found', ...base, commit });
    const held = (await lastHeldBy(visit, head.commit)) ?? (commit && (await lastHeldBy(visit, commit)));
    if (held) await visit.record({ type: 'pull-pushed', commit: held });
  }
  const { pushed = head.commit, seen } = visit.pull;
  await visit.record({ type: 'pull-troubled' });
  await visit.record({ type: 'pull-seen', seen: { state, head: pushed, ci: seen?.ci ?? 'none', hasConflict: false } });
}

/** The commit of the base with which `ours` conflicts, if it does. It has been fetched. */
export async function conflictingBase(visit: Visit, present: PullRequest, ours: string): Promise<string | undefined> {
  const verdict = present.head.commit === ours ? present.conflicts : 'unknown';
  if (verdict === 'none') return undefined;
  const [{ checkout, connection }, { branch }] = [visit, present.base];
  const listed = (await remoteTips(checkout, connection.remote, [branch])).get(branch);
  if (!listed || listed === visit.pull.base) return undefined;
  const keyOf = (theirs: string): string => [checkout.cwd, ours, theirs, verdict].join();
  if (compared.has(keyOf(listed))) return compared.get(keyOf(listed)) ? listed : undefined;

  const theirs = await fetchBranch(checkout, connection.remote, branch);
  const base = theirs && (await mergeBase(checkout, ours, theirs));
  if (!theirs || !base) return undefined;
  const conflicts =
    base !== theirs &&
    (verdict === 'some' || (await mergeCommits(storeCheckout(visit.run), { base, ours, theirs })).conflicts.length > 0);
  if (compared.size >= MOST_REMEMBERED) compared.clear();
  compared.set(keyOf(theirs), conflicts);
  return conflicts ? theirs : undefined;
}
