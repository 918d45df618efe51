// Tasks that wait to land on one branch stand in a line. Each is put on the one before it and checked there, all at once.
// That only saves time: each is replayed on the branch itself when its turn comes, and lands as it would alone.
import { type Flow, loopOf } from '../../flow/flow';
import { isJudging } from '../baseline';
import type { Step } from '../events';
import { checkingStage, checksFor } from '../routes';
import { findTask, type RunState } from '../state';
import { hasPassed, type Task } from '../task';

export type MergeStep = Extract<Step, { kind: 'merge' }>;

/** No more checks run at once than agents may. */
export function depthOf({ loops }: Flow): number {
  return loops.reduce((sum, { maxAgents }) => sum + maxAgents, 0);
}

/** One that has changed nothing moves no branch, so it has nobody to wait for. */
function movesBranch({ work, mend, merge }: Task): boolean {
  return Boolean(work?.commits.length || mend?.base || merge?.tree);
}

function isInLine(task: Task): boolean {
  if (task.stacked) return !task.stacked.isVoid;
  return (task.merge !== undefined || task.step?.kind === 'merge') && movesBranch(task);
}

/** For all that is known it will land with these files, so another can be put on it. */
export function bearsWeight({ status, withdrawn, merge, stacked }: Task): boolean {
  return status === 'running' && !withdrawn && merge?.tree !== undefined && !stacked?.isAside && !stacked?.isVoid;
}

/** Nothing that its step may find will count, so that is ended. */
export function isCalledOff({ withdrawn, stacked }: Task): boolean {
  return Boolean(withdrawn || stacked?.isVoid);
}

/** A merge commit names its parents, and a command that may be there to act must not meet work that never lands. */
function goesAlone(state: RunState, task: Task): boolean {
  const stage = checkingStage(state, { ...task, phase: 'recheck' });
  return Boolean(task.mend?.base) || (stage !== undefined && !isJudging(loopOf(state.spec.flow, task.loop), stage));
}

export function placeOf({ stacked }: Task): number {
  return stacked?.place ?? 0;
}

/** How a task that has set out to land goes on, unless it has to wait for some of `contenders`. */
export function mergeStepFor(state: RunState, task: Task, contenders: Task[]): MergeStep | undefined {
  const rivals = contenders.filter((other) => other !== task && other.pull === task.pull);
  const line = rivals.filter(isInLine).sort((a, b) => placeOf(a) - placeOf(b));
  if (task.stacked) {
    const isFirst = !task.stacked.on && line.every((other) => placeOf(other) > placeOf(task));
    return isFirst ? { kind: 'merge' } : undefined;
  }
  if (task.merge || !movesBranch(task)) return { kind: 'merge' };
  if (line.length === 0) return { kind: 'merge', isStacking: task.draft && true };

  // The line has to run out for one that goes alone.
  const waiting = [task, ...rivals].filter(
    ({ status, phase, merge }) => status === 'running' && phase === 'merge' && !merge,
  );
  if (line.length >= depthOf(state.spec.flow) || waiting.some((each) => goesAlone(state, each))) return undefined;
  const top = line.findLast((other) => !other.stacked?.isAside);
  const isInOrder = (top?.queued ?? Infinity) <= (task.queued ?? Infinity);
  return top && bearsWeight(top) && isInOrder ? { kind: 'merge', isStacking: true, on: top.key } : undefined;
}

/**
 * Of tasks that have to land again in this order, those that may go on: the first, and those that can be put on it while
 * there is a check to wait for.
 */
export function inTheirTurn(due: Task[]): Task[] {
  const free = due.slice(0, 1);
  for (const task of due.slice(1)) {
    const below = free.at(-1) as Task;
    const canJoin = task.status === 'running' && task.phase === 'merge' && !task.merge;
    const follows = task.stacked
      ? task.stacked.on === below.key
      : canJoin && free.some(({ phase }) => phase === 'recheck');
    if (!follows || !bearsWeight(below)) break;
    free.push(task);
  }
  return free;
}

/** The checks on what this task was put on have yet to pass. Those of them that it shares will be its baseline. */
export function checksToCome(state: RunState, key: string): string[] {
  const stacked = findTask(state, key)?.stacked;
  const below = stacked?.on && !stacked.isVoid ? findTask(state, stacked.on) : undefined;
  if (below?.phase !== 'recheck') return [];
  const commands = checksFor(state, below).map(({ command }) => command);
  return below.step && below.checks.filter(hasPassed).length >= commands.length ? [] : commands;
}
