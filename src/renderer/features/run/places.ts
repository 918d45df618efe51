// Where a run's work is, in the person's words.
import { findPull, isEnded, isLetGo, isMerged } from '../../../core/run/pulls/pull';
import type { RunState } from '../../../core/run/state';
import type { Task } from '../../../core/run/task';
import { isPrivate } from '../../../core/run/work';

/** Where the task's landed work is now: "in your project", "kept apart", "in a pull request". */
export function placeWords(state: RunState, task: Task): string {
  const { queued, added } = task;
  const inPull = placeInPull(state, task);
  if (added && !state.undoneBy) return inPull ? `in your project, and ${inPull}` : 'in your project';
  if (inPull) return inPull;
  if (queued === undefined) return isPrivate(state) ? 'in your folder' : 'in your project';
  return state.isCleared ? 'discarded' : 'kept apart';
}

function placeInPull(state: RunState, task: Task): string | undefined {
  const pull = findPull(state, task.pull);
  if (!pull) return undefined;
  if (pull.number === undefined || pull.unpushed.some(({ item }) => item === task.key))
    return isEnded(pull) || isLetGo(state, pull) ? undefined : 'on its way to a pull request';
  if (isMerged(pull)) return 'in a merged pull request';
  return isEnded(pull) ? 'in a closed pull request' : 'in a pull request';
}

/** What undoing or discarding the run does to the pull requests that are open, if any is. */
export function leftOpenWords({ pulls }: RunState): string {
  const count = pulls.filter((pull) => pull.number !== undefined && !isEnded(pull)).length;
  if (count === 0) return '';
  return count === 1
    ? ' Its pull request is left open, and is no longer watched.'
    : ' Its pull requests are left open, and are no longer watched.';
}
