import type { Landing, Outcome, Work } from '../../core/run/events';
import { isOvertaken } from '../../core/run/pulls/moves';
import { pullOf } from '../../core/run/pulls/pull';
import { destinationOf, hasQueue, headOf, resolvedAs } from '../../core/run/work';
import { publish } from '../system/git/commits';
import { statBetween } from '../system/git/patches';
import { branchTip, checkoutOf, updateRefs } from '../system/git/refs';
import { type Delivered, deliver } from './delivery';
import { copyIntoProject } from './left-out';
import { admittedEdits } from './own-changes';
import { mirrorBranch } from './own-repository';
import { projectCheckout, seatAt, storeCheckout, type TaskContext, workOf } from './places';
import { showPull } from './pull-branch';
import { isRunBranchLoose, witnessRef } from './run-branch';
import { dropBranch } from './shelf';

/** Puts the commit that was checked on the run's branch and, unless the run keeps to that, on the person's. */
export async function land(context: TaskContext, commit: string): Promise<Outcome> {
  const { state, task } = context;
  if (task.pull) return landOnPull(context, task.pull, commit);
  const work = workOf(context);
  let branch = destinationOf(state);
  // Git may collect commits while no ref has them, so a later attempt copies them again.
  const stat = work.commits.length ? await published(context, work) : '';
  const delivered = work.commits.length ? await move(context, work, commit) : { result: 'done' as const };

  if (delivered.result === 'moved') return { type: 'target-moved' };
  if (delivered.result === 'clash') return { type: 'step-held', hold: { kind: 'edits', files: delivered.files } };
  if (delivered.result === 'busy') {
    // The run goes on by itself, on its own branch, and comes back to this at its end.
    const canWait =
      !task.queued &&
      branch !== state.spec.branch &&
      (await branchTip(projectCheckout(context), state.spec.branch)) === commit;
    if (!canWait)
      return {
        type: 'step-blocked',
        message: `"${task.title}" is finished, and waits to be added. ${delivered.cause}, then try again.`,
      };
    branch = state.spec.branch;
  }
  if (branch !== state.spec.branch) copyIntoProject(context, resolvedAs(task, 'copy'));
  for (const { slot } of state.tasks)
    if (slot && slot !== task.slot && work.commits.length) mirrorBranch(seatAt(context, slot), branch, commit);
  await dropBranch(context);
  return { type: 'landed', landing: { ...landingOf(work), branch, stat } };
}

/** The record of it is what moves the pull request, so doing this again after a crash changes nothing. */
async function landOnPull(context: TaskContext, branch: string, commit: string): Promise<Outcome> {
  const { state, task } = context;
  if (isOvertaken(state, task)) return { type: 'target-moved' };
  const [store, work] = [storeCheckout(context), workOf(context)];
  if (work.commits.length) {
    await publish(store, [commit, `^${pullOf(state, branch).tip}`]);
    await showPull(context, branch, commit);
  }
  // The person has asked for these by name, and no later step would bring them.
  if (!task.added) copyIntoProject(context, resolvedAs(task, 'copy'));
  await dropBranch(context);
  const stat = work.commits.length ? await statBetween(store, work.base, commit) : '';
  return { type: 'landed', landing: { ...landingOf(work), branch, stat } };
}

async function move(context: TaskContext, work: Work, commit: string): Promise<Delivered> {
  const { state, task } = context;
  const [store, own, branch] = [storeCheckout(context), state.spec.branch, destinationOf(state)];
  if (branch === own && task.queued) return { result: 'done' };
  const isOwnInUse = (await checkoutOf(store, own)) !== undefined;
  // While earlier work waits on the run's branch, that stays as it is.
  const follows = !isOwnInUse && (branch === own ? isRunBranchLoose(state) : !hasQueue(state));
  const point = (): Promise<void> => updateRefs(projectCheckout(context), [[`refs/heads/${own}`, commit]]);
  if (branch === own && !isOwnInUse) {
    if (!follows && ![work.base, commit].includes((await branchTip(store, own)) ?? work.base))
      return { result: 'moved' };
    await point();
    return { result: 'done' };
  }
  const delivered = await deliver(store, {
    branch,
    from: work.base,
    to: commit,
    witness: witnessRef(state),
    follower: follows ? `refs/heads/${own}` : undefined,
    reason: `Ralph Studio: ${task.title}`,
    admitted: await admittedEdits(store, work),
    keepsMine: resolvedAs(task, 'keep-mine'),
    takesTheirs: resolvedAs(task, 'take-theirs'),
  });
  if (follows && (delivered.result === 'busy' || delivered.result === 'clash')) await point();
  return delivered;
}

/** Gives the person's repository the task's commits, under no ref, and answers with their size in words. */
async function published(context: TaskContext, work: Work): Promise<string> {
  const [store, head] = [storeCheckout(context), headOf(work)];
  const [stat] = await Promise.all([statBetween(store, work.base, head), publish(store, [head, `^${work.base}`])]);
  return stat;
}

/** A commit of the person's own edits is listed, but is no change of the run's to undo. */
function landingOf({ base, commits }: Work): Pick<Landing, 'commits' | 'changes'> {
  return {
    commits: commits.map(({ id, message }) => ({ id, subject: message.split('\n', 1).join('') })),
    changes: commits.flatMap(({ id, stages }, at) =>
      stages.length ? { before: commits[at - 1]?.id ?? base, after: id } : [],
    ),
  };
}
