// Where a run's work is, in the person's words.
import type { RunState } from '../../../core/run/state';
import type { Task } from '../../../core/run/task';
import { isPrivate } from '../../../core/run/work';

/** Where the task's landed work is now: "in your project", "kept apart". */
export function placeWords(state: RunState, { queued }: Task): string {
  if (queued === undefined) return isPrivate(state) ? 'in your folder' : 'in your project';
  return state.isCleared ? 'discarded' : 'kept apart';
}
