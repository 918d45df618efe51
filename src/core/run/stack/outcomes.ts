// Where a task in the stack, or a draft, goes when its step has ended. Nothing is held against it before its turn.
import type { Outcome, Step } from '../events';
import { mergeOf } from '../landing';
import { afterStep } from '../outcomes';
import { afterProving } from '../proving';
import { checksFor } from '../routes';
import type { RunState } from '../state';
import type { Stacked, Task } from '../task';
import { toMerge, toPhase, withJudging } from '../transitions';
import { grounded, takenOut } from './places';

export function afterStackedStep(state: RunState, task: Task, step: Step, outcome: Outcome, at: number): Task {
  const { stacked, draft } = task;
  const asUsual = (each: Task): Task => afterStep(state, each, step, outcome, at);
  if ('isWithin' in step) return asUsual(task);
  if (!stacked) return outcome.type === 'committed' && task.work?.commits.length ? asUsual(task) : takenOut(task);
  // A conflict that is for its agent has been laid out in its worktree.
  if (stacked.isVoid)
    return { ...takenOut(task), ready: task.ready && !(outcome.type === 'merge-conflicted' && outcome.work) };
  if (outcome.type === 'step-interrupted') return task;
  if (step.kind === 'merge' && !step.isStacking) return inItsTurn(state, task, outcome, asUsual);

  if (outcome.type === 'merged') {
    const merged = { ...toMerge(task), merge: mergeOf(outcome) };
    const rechecking = { ...merged, phase: 'recheck' as const };
    return outcome.isProved || checksFor(state, rechecking).length === 0 ? merged : rechecking;
  }
  const judged = outcome.type === 'work-checked' ? afterProving(state, task) : undefined;
  if (judged?.merge) return judged;
  if (!draft) return aside(task, stacked);
  // With nothing new below it, that was the very check that it had put off.
  if (step.kind === 'prove' && task.work?.base === draft.base) {
    const own = toPhase({ ...grounded(task), work: draft, hasCommitted: undefined }, 'check');
    return asUsual(withJudging(own, { finding: task.finding, passedByChance: task.passedByChance }));
  }
  // If it passes on those very files later on, the check is flaky.
  return { ...takenOut(task), failures: task.failures };
}

function aside(task: Task, stacked: Stacked): Task {
  return { ...toMerge(task), merge: task.merge, stacked: { ...stacked, isAside: true } };
}

/** It has been replayed on the branch itself. What the stack found holds if that gave the same files. */
function inItsTurn(state: RunState, task: Task, outcome: Outcome, asUsual: (task: Task) => Task): Task {
  if (outcome.type === 'merge-conflicted') return asUsual(grounded(task));
  if (outcome.type !== 'merged') return task.draft ? takenOut(task) : asUsual(takenOut(task));
  if (!task.finding || task.merge?.tree !== outcome.tree)
    return asUsual(withJudging(grounded(task), { finding: undefined, passedByChance: undefined }));
  // Its agent goes on from other commits than its worktree was set up for.
  const judged = { ...toMerge(grounded(task)), merge: mergeOf(outcome), phase: 'recheck' as const, ready: false };
  return afterProving(state, judged);
}
