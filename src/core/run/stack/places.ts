// Joining the stack, and leaving it. Whoever leaves before its turn is as it was before it joined.
import { findTask, type RunState, withTask } from '../state';
import type { Task, Unstacked } from '../task';
import { toMerge, toPhase, withJudging } from '../transitions';
import { bearsWeight, type MergeStep, placeOf } from './line';

const NO_FINDING = { finding: undefined, passedByChance: undefined };

/** Names each field, because the journal has none that is undefined. */
function ownPart(from: Unstacked): Unstacked {
  const { work, proof, checks, failures, flaky, repeatedFailure, blocks, leftOut } = from;
  return { work, proof, checks, failures, flaky, repeatedFailure, blocks, leftOut };
}

export function joined(state: RunState, task: Task, { on }: MergeStep): Task {
  const place = state.tasks.reduce((last, each) => Math.max(last, placeOf(each)), 0) + 1;
  const stacked = { place, on, ground: findTask(state, on ?? '')?.merge?.tree };
  return { ...withJudging(task, NO_FINDING), stacked, unstacked: ownPart(task) };
}

/** It stays as the stack has made it, because all that it was put on has landed. */
export function grounded(task: Task): Task {
  return { ...task, stacked: undefined, unstacked: undefined, draft: undefined };
}

/** It has its own work again, and whatever was found of it in the stack is forgotten. A draft is yet to be checked. */
export function takenOut(before: Task): Task {
  const { unstacked, draft, phase } = before;
  const task = { ...grounded(before), ...(unstacked && ownPart(unstacked)) };
  if (!draft) return { ...toMerge(task), ...NO_FINDING };
  const undone = { ...task, work: draft, hasCommitted: undefined };
  return phase === 'turn' ? undone : toPhase(undone, 'check');
}

/** It is taken out at once, or else when its step has ended. */
export function calledOff(task: Task): Task {
  const { step, stacked } = task;
  if (!step) return takenOut(task);
  return stacked && !stacked.isVoid ? { ...task, stacked: { ...stacked, isVoid: true } } : task;
}

/** The one that was put on it is first now. Any other that thought so was put on what the branch no longer ends with. */
export function afterLandingBelow(state: RunState, { key, pull, work }: Task): RunState {
  const moved = (task: Task): Task => {
    if (task.stacked?.on === key) return { ...task, stacked: { ...task.stacked, on: undefined } };
    return task.stacked && !task.stacked.on && task.pull === pull && work?.commits.length ? calledOff(task) : task;
  };
  return { ...state, tasks: state.tasks.map(moved) };
}

export function withoutStack(state: RunState): RunState {
  return sifted(state, () => false);
}

/** Takes out each task that a fact has left without ground, and so all above it. A run that halts keeps no stack. */
export function withSoundStack(before: RunState, after: RunState): RunState {
  if (after.status !== 'running' || after.deliver !== before.deliver || after.target !== before.target)
    return withoutStack(after);
  return sifted(after, (state, { status, phase, withdrawn, pull, stacked }) => {
    if (status !== 'running' || phase === 'turn' || withdrawn || stacked?.isVoid) return false;
    if (!stacked?.on) return true;
    const below = findTask(state, stacked.on);
    return below !== undefined && bearsWeight(below) && below.merge?.tree === stacked.ground && below.pull === pull;
  });
}

function sifted(before: RunState, stays: (state: RunState, task: Task) => boolean): RunState {
  return before.tasks
    .filter(({ stacked, draft }) => stacked || draft)
    .sort((a, b) => placeOf(a) - placeOf(b))
    .reduce((state, task) => (stays(state, task) ? state : withTask(state, calledOff(task))), before);
}
