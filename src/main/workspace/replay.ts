// Puts a task's own commits, and no others, on top of the newest commit of the branch that they are meant for.

import { sealed } from '../../core/proof/trailer';
import type { Outcome, OwnCommit, Work } from '../../core/run/events';
import { harmless } from '../../core/run/pulls/commit-message';
import { sealOf } from '../../core/run/routes';
import { taskOf } from '../../core/run/state';
import { destinationOf, headOf } from '../../core/run/work';
import { commitTree, treeOf } from '../system/git/commits';
import { type Merged, mergeCommits } from '../system/git/merge';
import { patchBetween } from '../system/git/patches';
import { indexInfo, setEntries, snapshot } from '../system/git/trees';
import { ownCheckout } from './disarm';
import { admittedEdits } from './own-changes';
import { seatOf, storeCheckout, workOf } from './places';
import { destinationTip, doubtAboutTarget } from './run-branch';
import { setupDue } from './set-up';
import { type WorkContext, withEdits } from './survey';
import { unsharedAmong } from './unshared';
import { show } from './worktree';

export async function replay(context: WorkContext): Promise<Outcome> {
  const { state, task } = context;
  const work = task.unstacked?.work ?? workOf(context);
  const joining = task.step?.kind === 'merge' && task.step.isStacking ? task.step : undefined;
  const destination = destinationOf(state, task);
  const isOwnBranch = !task.pull && destination === state.spec.branch;
  if (work.commits.length === 0 || (isOwnBranch && task.queued))
    return { type: 'merged', head: headOf(work), target: work.base, isProved: true };
  const below = joining?.on && taskOf(state, joining.on).merge?.head;
  const [hold, target] = below ? [undefined, below] : await targetOrDoubt(context);
  if (hold) return hold;
  const asStacked = !joining && (await fromStack(context, target));
  if (asStacked) return withSeal(context, asStacked);
  // A pull request gets none of the person's own edits, and no message that the forge would act on.
  const isTaken = ({ stages }: OwnCommit): boolean => !task.pull || stages.length > 0;
  const worded = (message: string): string => (task.pull ? harmless(message) : message);
  const isFit = work.commits.every((each) => isTaken(each) && worded(each.message) === each.message);
  if (target === work.base && isFit) return withSeal(context, work);

  const [store, survey] = [storeCheckout(context), await context.survey()];
  const isSigned = survey.config.signsCommits;
  let commits: OwnCommit[] = [];
  for (const [at, each] of work.commits.entries()) {
    if (!isTaken(each)) continue;
    const onto = headOf({ base: target, commits });
    const merged = await mergeCommits(store, {
      base: work.commits[at - 1]?.id ?? work.base,
      ours: onto,
      theirs: each.id,
    });
    if (merged.conflicts.length) {
      const labels: [string, string] = ['this task', destination];
      const base = task.pull ? await snapshot(store, work.base, await admittedEdits(store, work)) : work.base;
      const whole = await mergeCommits(store, { base, ours: headOf(work), theirs: target }, { labels });
      const one = asOne(work.commits.map((commit) => ({ ...commit, message: worded(commit.message) })));
      // What it conflicts with may never land, so nothing is laid out for its agent yet.
      if (joining && whole.conflicts.length) return { type: 'merge-conflicted', files: whole.conflicts, output: '' };
      const files = whole.conflicts.length ? await unsharedAmong(context, work, whole.conflicts) : [];
      if (files.length) return { type: 'step-held', hold: { kind: 'edits', files } };
      if (whole.conflicts.length)
        return conflicted(context, { head: headOf(work), ...one }, target, whole, destination);
      commits = [
        { ...one, id: await commitTree(store, whole.commit, { parents: [target], message: one.message, isSigned }) },
      ];
      break;
    }
    if (merged.commit === onto) continue;
    // The last one is checked again, which mostly leaves its message true.
    const message = worded(each === work.commits.at(-1) ? each.message : sealed(each.message, undefined));
    commits.push({
      ...each,
      message,
      id: await commitTree(store, merged.commit, { parents: [onto], message, isSigned }),
    });
  }

  const head = headOf({ base: target, commits });
  const start = await withEdits(store, survey, head);
  return withSeal(context, { base: target, commits, start, files: start });
}

async function targetOrDoubt(context: WorkContext): Promise<[Outcome | undefined, string]> {
  const hold = await doubtAboutTarget(context);
  return [hold, hold ? '' : await destinationTip(context)];
}

/** The work as it was checked in the stack, if `target` has the files that it was put on. Sealing has often given those another commit. */
async function fromStack(context: WorkContext, target: string): Promise<Work | undefined> {
  const { stacked, merge, proof } = context.task;
  const [store, work] = [storeCheckout(context), workOf(context)];
  if (!stacked || !merge) return undefined;
  if (target === work.base) return work;
  if ((await treeOf(store, target)) !== stacked.ground) return undefined;

  const { signsCommits: isSigned } = (await context.survey()).config;
  const commits: OwnCommit[] = [];
  for (const each of work.commits) {
    const isProved = each === work.commits.at(-1) && each.stages.length > 0 && proof?.tree === merge.tree;
    const message = isProved ? sealed(each.message, proof) : each.message;
    const parents = [headOf({ base: target, commits })];
    commits.push({ ...each, message, id: await commitTree(store, each.id, { parents, message, isSigned }) });
  }
  const start = work.start === headOf(work) ? headOf({ base: target, commits }) : work.start;
  return { base: target, commits, start, files: start };
}

/** Says whether the task's proof is about this work and, if no check is to follow, makes its message say what was shown. `merged` are the parents of a merge commit. */
export async function withSeal(
  context: WorkContext,
  work: Work,
  merged?: string[],
): Promise<Extract<Outcome, { type: 'merged' }>> {
  const { state, task } = context;
  const [store, last] = [storeCheckout(context), work.commits.at(-1)];
  const tree = await treeOf(store, headOf(work));
  const isProved = task.proof?.tree === tree;
  const seal = sealOf(state, task, isProved);
  const message = seal && last?.stages.length ? sealed(last.message, seal) : last?.message;
  let { commits, start } = work;
  if (last && message && message !== last.message) {
    const earlier = commits.slice(0, -1);
    const [parents, { config }] = [merged ?? [headOf({ ...work, commits: earlier })], await context.survey()];
    const id = await commitTree(store, last.id, { parents, message, isSigned: config.signsCommits });
    [commits, start] = [[...earlier, { ...last, id, message }], start === last.id ? id : start];
  }
  const ready = { ...work, commits, start, files: start };
  return { type: 'merged', head: headOf(ready), target: work.base, tree, work: ready, isProved };
}

function asOne(commits: OwnCommit[]): Omit<OwnCommit, 'id'> {
  const own = commits.filter(({ stages }) => stages.length);
  return {
    message: own.map(({ message }) => sealed(message, undefined)).join('\n\n'),
    stages: own.flatMap(({ stages }) => stages),
  };
}

/** The task's commits become uncommitted work on the target, with the conflict there for its agent to see. */
export async function conflicted(
  context: WorkContext,
  own: Omit<NonNullable<Work['unmerged']>, 'marked'>,
  target: string,
  { commit, conflicts, stages }: Merged,
  branch: string,
): Promise<Outcome> {
  const [store, survey] = [storeCheckout(context), await context.survey()];
  const [start, marked] = await Promise.all([withEdits(store, survey, target), withEdits(store, survey, commit)]);
  const moved = { base: target, commits: [], start, files: marked, unmerged: { ...own, marked } };
  await show(context, moved);
  const cleared = indexInfo(new Map(conflicts.map((path) => [path, undefined])), target);
  await setEntries(ownCheckout(seatOf(context), context), cleared + stages);

  const hunks = await patchBetween(store, target, commit, { only: conflicts.slice(0, 200) });
  const request = `The newest ${branch} has been merged into your work, and these files conflict. Edit them to keep the intent of both sides, and remove every marker.`;
  const output = `${request}\n\n${conflicts.join('\n')}\n\n${hunks}`;
  return { type: 'merge-conflicted', files: conflicts, output, work: moved, setup: setupDue(context) };
}
