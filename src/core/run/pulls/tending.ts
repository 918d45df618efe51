// A run that has halted goes on for its pull requests alone: it mends them, and lands work on them again.
import type { Command } from '../events';
import type { Deliver } from '../spec';
import { inTheirTurn } from '../stack/line';
import { findTask, type RunState, tasksInScope } from '../state';
import { isSettled, type Task } from '../task';
import { isPullCommand } from './model';

/** It is a mend, or it has landed before. No task file has a say in it. */
export function isTended({ mend, pull, queued, phase }: Task): boolean {
  return mend !== undefined || (pull !== undefined && queued !== undefined && phase !== 'deliver');
}

export function hasOnlyTendingLeft({ tasks }: RunState): boolean {
  return tasks.every((task) => isTended(task) || (isSettled(task) && !task.question));
}

/** Whether the sitting that begins with this command leaves the task files alone, which a newer run may have. */
export function onlyTends(state: RunState, deliver: Deliver, command: Command | undefined): boolean {
  if (isPullCommand(command)) return true;
  if (deliver !== 'pr' || command?.type === 'changes-requested' || command?.type === 'tasks-reopened') return false;
  const task = command && 'item' in command ? findTask(state, command.item) : undefined;
  if (task && !isTended(task)) return false;
  return (state.status === 'done' || state.isTending === true) && hasOnlyTendingLeft(state);
}

/** It has done all that it could. One that the person halted, or whose engine died, waits to be resumed. */
export function canWake(state: RunState): boolean {
  const { status, batch, onlyLoop, discarded } = state;
  const isBatchOver = status === 'paused' && Boolean(batch ?? onlyLoop) && tasksInScope(state).every(isSettled);
  return !discarded && (status === 'done' || status === 'failed' || status === 'waiting' || isBatchOver);
}

/** Tells the tasks that have to wait: for earlier work to land again on their pull request, or for a whole sitting. */
export function heldBack({ tasks, isTending }: RunState): (task: Task) => boolean {
  const due = tasks
    .filter((task) => task.queued && isTended(task) && !isSettled(task))
    .sort((a, b) => (a.queued ?? 0) - (b.queued ?? 0));
  const lines = new Map<string | undefined, Task[]>(due.map(({ pull }) => [pull, []]));
  for (const task of due) lines.get(task.pull)?.push(task);
  const lasts = new Map([...lines].map(([pull, line]) => [pull, inTheirTurn(line).at(-1)?.queued]));
  return (task) =>
    (isTending === true && !isTended(task)) || (lasts.get(task.pull) ?? Infinity) < (task.queued ?? Infinity);
}
