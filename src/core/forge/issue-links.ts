import type { RunState } from '../run/state';
import type { Task } from '../run/task';
import { isUnconfirmed } from '../run/unchanged';

/**
 * How a pull request names the issue that a task came from. A run reads its issues in the repository that its pull
 * requests go to. `closes` is empty unless the task is done.
 */
export function issueOf(state: RunState, task: Task): { reference: string; closes: string } | undefined {
  if (!task.issue) return undefined;
  const { reference } = task.issue;
  const isDone = task.status === 'done' && !task.mark && !isUnconfirmed(task) && !state.isCleared;
  return { reference, closes: isDone ? `Closes ${reference}` : '' };
}
