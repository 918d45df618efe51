// From a task's commit to the person's branch.

import type { Landing, Outcome } from './events';
import { intoPulls, outOfPulls, withLanding } from './pulls/moves';
import { turningRefusal } from './pulls/refusals';
import { checksFor, sendToMend, toLanding, wrapUp } from './routes';
import type { Deliver } from './spec';
import { isActive, type RunState } from './state';
import { isSettled, type Merge, type Task } from './task';
import { finish, running, toMerge } from './transitions';
import { withFinalProof } from './unchanged';
import { hasQueue, resolvedAs } from './work';

export function afterRefusal(
  state: RunState,
  task: Task,
  { cause, output }: Extract<Outcome, { type: 'commit-refused' }>,
): Task {
  const isFirst = !task.refusals.includes(cause);
  const refusals = [...task.refusals, cause];
  // A person would commit again once a formatter has done its work, and try the usual form of a message.
  if (cause === 'mended' && isFirst) return { ...task, refusals };
  if (cause === 'message' && isFirst && !task.isConventional) return { ...task, refusals, isConventional: true };
  if (cause === 'message') {
    const reason = 'Git refused the commit message. Give a whole one that passes as "commit_message"';
    return sendToMend(state, task, { reason, output, isAboutMessage: true });
  }
  const reason = cause === 'markers' ? 'The merge conflict is not resolved' : 'Git refused the commit';
  return sendToMend(state, task, { reason, output });
}

export function mergeOf({ head, target, tree }: Extract<Outcome, { type: 'merged' }>): Merge {
  return { head, target, tree };
}

/** Nothing lands on a proof about other files. */
export function afterMerge(state: RunState, task: Task, outcome: Extract<Outcome, { type: 'merged' }>): Task {
  const merged = { ...toMerge(task), merge: mergeOf(outcome), phase: 'recheck' as const };
  if (outcome.isProved) return toLanding(state, merged);
  return checksFor(state, merged).length ? merged : toLanding(state, { ...merged, proof: undefined });
}

/** Once this outcome is recorded, the task may be past stopping. */
export function mayLeadToLanding({ phase, step, stacked }: Task, { type }: Outcome): boolean {
  if (type === 'merged') return step?.kind === 'merge' && !step.isStacking;
  return type === 'work-checked' && phase === 'recheck' && !stacked;
}

export function afterLanding(state: RunState, task: Task, { branch, commits, changes, stat }: Landing): Task {
  const isApart = task.pull
    ? commits.length > 0
    : branch === state.spec.branch && commits.length + resolvedAs(task, 'copy').length > 0;
  const isRepeat = task.queued !== undefined;
  // Where a pull request has its change already, the commits that it had still show what it did.
  const replaces = isRepeat && (!task.pull || commits.length > 0);
  const landed: Task = {
    ...task,
    // Landing again replaces what the run's own branch had.
    commits: replaces ? commits : [...task.commits, ...commits],
    changes: replaces ? changes : [...task.changes, ...changes],
    stat: stat || task.stat,
    branch: undefined,
    shelved: undefined,
    queued: isApart
      ? (task.queued ?? state.tasks.reduce((last, each) => Math.max(last, each.queued ?? 0), 0) + 1)
      : undefined,
    work: isApart ? task.work : undefined,
  };
  const proved = withFinalProof(state, landed, task.hasCommitted || commits.length ? task.merge?.head : undefined);
  return isRepeat || task.mend ? finish(proved) : wrapUp(state, proved);
}

/** What a landing means for the run as a whole. */
export function runAfterLanding(state: RunState, task: Task, landing: Landing): RunState {
  if (task.pull) return withLanding(state, task, landing);
  const { branch, commits, changes } = landing;
  // One with nothing to add may stand on a commit that others have moved on from.
  const tip = (commits.length ? undefined : state.tip) ?? task.merge?.head;
  if (branch !== state.spec.branch) return { ...state, tip, changes: [...state.changes, ...changes] };
  return state.deliver === 'merge' ? { ...state, isDeferring: true } : state;
}

export function deliveryRefusal(state: RunState, deliver: Deliver): string | undefined {
  if (isActive(state.status)) return 'This run is still going. Wait for it to end, or pause it first.';
  if (deliver === state.deliver) return state.status === 'done' ? 'Its work is where it belongs already.' : undefined;
  const refusal = [deliver, state.deliver].includes('pr') && turningRefusal(state, deliver);
  if (refusal) return refusal;
  if (state.deliver === 'in-place') return 'This run works in the project folder, and has to end there.';
  if (deliver !== 'in-place') return undefined;
  const hasWork =
    hasQueue(state) ||
    state.tasks.some(({ work, unsaved }) => unsaved || (work && (work.commits.length || work.files !== work.start)));
  return hasWork
    ? 'This run has work in a copy of the project. Finish or discard it, then start one in place.'
    : undefined;
}

/** With `merge`, each task on the run's branch sets out to land again, on the person's. */
export function withDelivery(before: RunState, deliver: Deliver): RunState {
  if (deliver === 'pr') return before.deliver === 'pr' ? before : intoPulls(before);
  const state = outOfPulls(before);
  const moved = (task: Task): Task => {
    if (deliver === 'in-place') return { ...task, slot: undefined, ready: false, work: undefined, setup: undefined };
    const isDue = deliver === 'merge' && task.queued !== undefined && task.status === 'done';
    return isDue ? running(task) : task;
  };
  return { ...state, deliver, isDeferring: undefined, tasks: state.tasks.map(moved) };
}

/** Finished work is on the run's branch only because the person's repository was busy. */
export function owesDelivery({ deliver, tasks }: RunState): boolean {
  return deliver === 'merge' && tasks.some((task) => task.queued && task.status === 'done');
}

/** The tasks that have to land again. They keep their order, and nothing else works meanwhile. Pull requests each keep their own (see `heldBack`). */
export function dueAgain({ tasks }: RunState): Task[] {
  const due = tasks.filter(
    (task) => task.queued !== undefined && !task.pull && !isSettled(task) && task.phase !== 'deliver',
  );
  return due.sort((a, b) => (a.queued ?? 0) - (b.queued ?? 0));
}
