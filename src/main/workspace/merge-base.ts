// Merges the base into a pull request, as a commit with both for parents, so that pushing it is a fast-forward.
// The task's work stands on what git merges by itself. So its proof and its diff are about what the agent did alone.
import { Problem } from '../../core/problem';
import { sealed } from '../../core/proof/trailer';
import type { Outcome, Work } from '../../core/run/events';
import { harmless } from '../../core/run/pulls/commit-message';
import { onlyMerges } from '../../core/run/pulls/pull';
import { destinationOf, headOf } from '../../core/run/work';
import { commitTree, isAncestor, logOf, mergeBase, treeOf } from '../system/git/commits';
import { mergeCommits } from '../system/git/merge';
import { storeCheckout, workOf } from './places';
import { conflicted, replay, withSeal } from './replay';
import { destinationTip } from './run-branch';
import type { WorkContext } from './survey';

/** The message of that snapshot, which is never pushed. The base wins each conflict in it, so its tests are the base's. */
const GROUND = 'The pull request and its base, as git merges them';

export async function mergeInBase(context: WorkContext, base: string): Promise<Outcome> {
  const { state, task } = context;
  const [store, tip] = [storeCheckout(context), await destinationTip(context)];
  const isMergedAlready = await isAncestor(store, base, tip);
  const nothing = { base: tip, commits: [], start: tip, files: tip };
  const needless: Outcome = { type: 'merged', head: tip, target: tip, work: nothing, isProved: true };
  if (isMergedAlready && onlyMerges(task)) return needless;

  let work = workOf(context);
  const [ground] = await logOf(store, work.base);
  /** The tip on which the base was merged before. */
  const earlier = ground?.message === GROUND ? ground.parents[0] : undefined;
  if (!earlier) {
    const replayed = await replay(context);
    if (replayed.type !== 'merged' || isMergedAlready) return replayed;
    work = work.commits.length ? (replayed.work ?? work) : nothing;
  }

  const name = state.base?.branch ?? 'the base';
  const fork = await mergeBase(store, tip, base);
  if (!fork) throw new Problem(`The pull request and ${name} have no history in common, so they cannot be merged.`);
  const byGit = await mergeCommits(store, { base: fork, ours: tip, theirs: base }, { favour: 'theirs' });
  const parents = isMergedAlready ? [tip] : [tip, base];
  const below = earlier === tip ? work.base : await commitTree(store, byGit.commit, { parents, message: GROUND });

  const [incoming, label] = earlier
    ? [{ base: earlier, theirs: tip }, destinationOf(state, task)]
    : [{ base: fork, theirs: base }, name];
  const merged = await mergeCommits(
    store,
    { ...incoming, ours: headOf(work) },
    { labels: ['this pull request', label] },
  );
  const own = { message: messageOf(work, name, earlier !== undefined), stages: [task.stage] };
  if (merged.conflicts.length) return conflicted(context, { head: below, ...own }, below, merged, label);
  if (isMergedAlready && (await treeOf(store, merged.commit)) === (await treeOf(store, tip))) return needless;

  const isSigned = (await context.survey()).config.signsCommits;
  const id = await commitTree(store, merged.commit, { parents, message: own.message, isSigned });
  const whole = { base: below, commits: [{ id, ...own }], start: id, files: id };
  return { ...(await withSeal(context, whole, parents)), target: tip };
}

/** What the round did besides goes into the same commit, and is told in its message. */
function messageOf({ commits }: Work, base: string, isKnown: boolean): string {
  const told = commits.map(({ message }) => sealed(message, undefined));
  const subject = `Merge branch '${base}'`;
  return harmless((isKnown && told[0]?.startsWith(subject) ? told : [subject, ...told]).join('\n\n'));
}
