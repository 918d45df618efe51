// Work that has not landed is kept on a branch, without the person's edits.
import { safeName } from '../../core/flow/names';
import { sealed } from '../../core/proof/trailer';
import type { Outcome, Work } from '../../core/run/events';
import { inWorktree } from '../../core/run/task';
import { headOf, targetOf } from '../../core/run/work';
import { commitTree, logOf, mergeBase, publish } from '../system/git/commits';
import { mergeCommits } from '../system/git/merge';
import { branchTip, checkoutOf, revision, updateRefs } from '../system/git/refs';
import { rescueTry } from './open-try';
import { branchOf, projectCheckout, storeCheckout, type TaskContext } from './places';
import { canDelete } from './run-branch';

/** The subject of a commit that only keeps work safe. The task's next real commit replaces it. */
export const UNFINISHED = 'Unfinished work, kept by Ralph Studio';

/** Scratch tasks share one ref, so each waits for the last. */
let dropping: Promise<unknown> = Promise.resolve();

export async function shelve(context: TaskContext): Promise<Outcome> {
  const { task } = context;
  const rescued = await rescueTry(context);
  const work = rescued?.work ?? task.work;
  const branch = branchOf(context);
  const unchanged: Outcome = { type: 'shelved', ...rescued, branch: task.branch, commit: task.shelved };
  if (!work || !inWorktree(task) || task.queued || (await checkoutOf(projectCheckout(context), branch)))
    return unchanged;

  const commit = await keepable(context, work);
  if (commit === work.base) {
    await dropBranch(context);
    return { type: 'shelved', ...rescued };
  }
  await publish(storeCheckout(context), [commit], `refs/heads/${branch}`);
  return { type: 'shelved', ...rescued, branch, commit };
}

/** Lines that build on the person's edits, and half a resolution, stay in the run's own store. */
async function keepable(context: TaskContext, work: Work): Promise<string> {
  if (work.unmerged) return work.unmerged.head;
  const [store, head] = [storeCheckout(context), headOf(work)];
  const { commit } = await mergeCommits(
    store,
    { base: work.start, ours: head, theirs: work.files },
    { favour: 'ours' },
  );
  return commit === head ? head : commitTree(store, commit, { parents: [head], message: UNFINISHED });
}

export async function dropBranch(context: TaskContext): Promise<void> {
  const { branch } = context.task;
  const tip = branch && (await branchTip(projectCheckout(context), branch));
  if (tip && (await canDelete(context, branch, tip)))
    await updateRefs(projectCheckout(context), [[`refs/heads/${branch}`]]);
}

/** Ends a scratch task. Its changes go to a ref, not a branch, so that they are kept but never offered for landing. */
export async function drop(context: TaskContext): Promise<Outcome> {
  const { state, task } = context;
  const commit = task.work && (await keepable(context, task.work));
  await dropBranch(context);
  if (!commit || commit === task.work?.base) return { type: 'dropped', leftOut: [] };
  const [store, ref] = [storeCheckout(context), `refs/ralph/${state.spec.id}/experiments`] as const;
  const keep = async (): Promise<void> => {
    const parents = [task.work?.base, await revision(store, ref)].filter((parent) => parent !== undefined);
    await publish(
      store,
      [await commitTree(store, commit, { parents, message: `Experiments of ${safeName(task.id)}` })],
      ref,
    );
  };
  const kept = dropping.then(keep);
  dropping = kept.catch(() => undefined);
  await kept;
  return { type: 'dropped', ref, leftOut: [] };
}

/** The work that a branch holds, whoever made it. Its finished commits become one. */
export async function workOnBranch(context: TaskContext, tip: string): Promise<Work> {
  const { state, task } = context;
  const store = storeCheckout(context);
  const base = (await mergeBase(store, task.work?.base ?? `refs/heads/${targetOf(state)}`, tip)) ?? tip;
  const log = await logOf(store, tip, base);
  const finished = log.filter(({ message, parents }) => message !== UNFINISHED && parents.length === 1);
  const head = log.find(({ message }) => message !== UNFINISHED)?.id;
  if (!head) return { base, commits: [], start: base, files: tip };
  const message =
    finished
      .reverse()
      .map((each) => sealed(each.message, undefined))
      .join('\n\n') || task.title;
  const id = await commitTree(store, head, { parents: [base], message });
  return { base, commits: [{ id, message, stages: [task.stage] }], start: id, files: head === tip ? id : tip };
}
