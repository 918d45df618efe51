// Puts a task's own commits, and no others, on top of the newest commit of the branch that they are meant for.

import { sealed } from '../../core/proof/trailer';
import type { Outcome, OwnCommit, Work } from '../../core/run/events';
import { sealOf } from '../../core/run/routes';
import { destinationOf, headOf } from '../../core/run/work';
import { commitTree, treeOf } from '../system/git/commits';
import { type Merged, mergeCommits } from '../system/git/merge';
import { patchBetween } from '../system/git/patches';
import { indexInfo, setEntries } from '../system/git/trees';
import { ownCheckout } from './disarm';
import { seatOf, storeCheckout, workOf } from './places';
import { destinationTip, doubtAboutTarget } from './run-branch';
import { setupDue } from './set-up';
import { type WorkContext, withEdits } from './survey';
import { show } from './worktree';

export async function replay(context: WorkContext): Promise<Outcome> {
  const { state, task } = context;
  const work = workOf(context);
  const isOwnBranch = destinationOf(state) === state.spec.branch;
  if (work.commits.length === 0 || (isOwnBranch && task.queued))
    return { type: 'merged', head: headOf(work), target: work.base, isProved: true };
  const hold = await doubtAboutTarget(context);
  if (hold) return hold;
  const target = await destinationTip(context);
  if (target === work.base) return withSeal(context, work);

  const [store, survey] = [storeCheckout(context), await context.survey()];
  const isSigned = survey.config.signsCommits;
  let commits: OwnCommit[] = [];
  for (const [at, each] of work.commits.entries()) {
    const onto = headOf({ base: target, commits });
    const merged = await mergeCommits(store, {
      base: work.commits[at - 1]?.id ?? work.base,
      ours: onto,
      theirs: each.id,
    });
    if (merged.conflicts.length) {
      const labels: [string, string] = ['this task', destinationOf(state)];
      const whole = await mergeCommits(store, { base: work.base, ours: headOf(work), theirs: target }, { labels });
      if (whole.conflicts.length) return conflicted(context, work, target, whole);
      const one = asOne(work.commits);
      commits = [
        { ...one, id: await commitTree(store, whole.commit, { parents: [target], message: one.message, isSigned }) },
      ];
      break;
    }
    if (merged.commit === onto) continue;
    // The last one is checked again, which mostly leaves its message true.
    const message = each === work.commits.at(-1) ? each.message : sealed(each.message, undefined);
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

/** Says whether the task's proof is about this work and, if no check is to follow, makes its message say what was shown. */
async function withSeal(context: WorkContext, work: Work): Promise<Outcome> {
  const { state, task } = context;
  const [store, last] = [storeCheckout(context), work.commits.at(-1)];
  const isProved = task.proof?.tree === (await treeOf(store, headOf(work)));
  const seal = sealOf(state, task, isProved);
  const message = seal && last?.stages.length ? sealed(last.message, seal) : last?.message;
  let { commits, start } = work;
  if (last && message && message !== last.message) {
    const earlier = commits.slice(0, -1);
    const [parents, { config }] = [[headOf({ ...work, commits: earlier })], await context.survey()];
    const id = await commitTree(store, last.id, { parents, message, isSigned: config.signsCommits });
    [commits, start] = [[...earlier, { ...last, id, message }], start === last.id ? id : start];
  }
  const ready = { ...work, commits, start, files: start };
  return { type: 'merged', head: headOf(ready), target: work.base, work: ready, isProved };
}

function asOne(commits: OwnCommit[]): Omit<OwnCommit, 'id'> {
  const own = commits.filter(({ stages }) => stages.length);
  return {
    message: own.map(({ message }) => sealed(message, undefined)).join('\n\n'),
    stages: own.flatMap(({ stages }) => stages),
  };
}

/** The task's commits become uncommitted work on the target, with the conflict there for its agent to see. */
async function conflicted(
  context: WorkContext,
  work: Work,
  target: string,
  { commit, conflicts, stages }: Merged,
): Promise<Outcome> {
  const [store, survey] = [storeCheckout(context), await context.survey()];
  const [start, marked] = await Promise.all([withEdits(store, survey, target), withEdits(store, survey, commit)]);
  const unmerged = { head: headOf(work), marked, ...asOne(work.commits) };
  const moved = { base: target, commits: [], start, files: marked, unmerged };
  await show(context, moved);
  const cleared = indexInfo(new Map(conflicts.map((path) => [path, undefined])), target);
  await setEntries(ownCheckout(seatOf(context), context), cleared + stages);

  const hunks = await patchBetween(store, target, commit, { only: conflicts.slice(0, 200) });
  const request = `The newest ${destinationOf(context.state)} has been merged into your work, and these files conflict. Edit them to keep the intent of both sides, and remove every marker.`;
  const output = `${request}\n\n${conflicts.join('\n')}\n\n${hunks}`;
  return { type: 'merge-conflicted', files: conflicts, output, work: moved, setup: setupDue(context) };
}
