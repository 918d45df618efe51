// Where other work is about to land, a task that is checked by itself would have to be checked again on top of that.
// So it is committed as a draft, and checked once, in the stack. Unless that goes well, it takes the usual way after all.
import { loopOf, type Stage } from '../../flow/flow';
import { isJudging } from '../baseline';
import { findPull } from '../pulls/pull';
import { jobOf, type RunState } from '../state';
import type { Task } from '../task';
import { queueTip, worksApart } from '../work';

/** A draft that fails wastes the checks of all above it, so there are none once more than one task in this many has failed. */
const RARE = 8;
const LEAST_PATIENCE_MS = 10_000;
const PATIENCE_IN_CHECKS = 3;

/** Whether the task, whose try at `stage` has just ended well, goes on to land before it is checked. */
export function goesAsDraft(state: RunState, task: Task, stage: Stage): boolean {
  const { work } = task;
  const loop = loopOf(state.spec.flow, task.loop);
  const isLastGate = !stage.next && stage.approve === false && stage.choose === undefined && isJudging(loop, stage);
  if (!isLastGate || loop.stages.findLast(({ check }) => check?.expect === 'pass')?.name !== stage.name) return false;
  if (!work || !worksApart(state, task) || !task.ready || task.mend) return false;
  // Hooks and files that are left out are dealt with after the checks, which may settle them.
  const isPlain = !task.hasHooks && task.leftOut.length === 0 && work.files !== work.start && !work.unmerged;
  const isFirst = !task.proof && !task.hasCommitted && work.commits.length === 0 && !hasStumbled(task);
  if (!isPlain || !isFirst) return false;

  const begun = state.tasks.filter(({ status, mark }) => status !== 'todo' && !mark);
  const tip = findPull(state, task.pull)?.tip ?? queueTip(state) ?? state.tip ?? work.base;
  const hasRival = begun.some(
    ({ key, status, pull }) => key !== task.key && status === 'running' && pull === task.pull,
  );
  return (hasRival || tip !== work.base) && begun.filter(hasStumbled).length * RARE <= begun.length;
}

function hasStumbled({ returns }: Task): boolean {
  return Object.keys(returns).length > 0;
}

/** Work that no check has passed yet may hang one, and must not hold up the line until the time limit. */
export function isOverdue(state: RunState, task: Task, now: number): boolean {
  const job = task.draft && task.stacked && !task.stacked.isVoid ? jobOf(state, task) : undefined;
  if (job?.kind !== 'check' || now - job.startedAt <= LEAST_PATIENCE_MS) return false;
  const longest = state.jobs.reduce(
    (most, { kind, startedAt, endedAt = startedAt }) => (kind === 'check' ? Math.max(most, endedAt - startedAt) : most),
    0,
  );
  return now - job.startedAt > longest * PATIENCE_IN_CHECKS;
}
