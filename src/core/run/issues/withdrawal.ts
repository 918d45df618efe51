// A task whose issue has been closed or unlabelled stops, and so do those that needed its work.
import { withDependants } from '../review';
import { type RunState, withTask } from '../state';
import { isSettled, type Task } from '../task';
import { backToMerge, skip } from '../transitions';

/** A landing that was decided may have happened already. */
export function canBeWithdrawn(task: Task): boolean {
  return !isSettled(task) && !task.withdrawn && task.phase !== 'land' && task.queued === undefined;
}

export function withWithdrawn(state: RunState, task: Task, reason: string): RunState {
  if (!canBeWithdrawn(task)) return state;
  const lacking = `It needs the work of ${task.issue?.reference ?? task.title}, which was stopped.`;
  return withDependants(state, task)
    .filter((each) => each === task || each.status === 'todo')
    .reduce((next, each) => withTask(next, stopped({ ...each, withdrawn: each === task ? reason : lacking })), state);
}

/** One that is at work is skipped once its step has ended, whatever came of that. */
export function stopped(task: Task): Task {
  if (!task.withdrawn || task.step || task.status === 'skipped') return task;
  if (task.status === 'done') return { ...task, withdrawn: undefined };
  return { ...skip(backToMerge(task)), trouble: task.withdrawn };
}
