// What would come of turning a halted run's work into pull requests.
import { loopOf } from '../../../core/flow/flow';
import { intoPulls } from '../../../core/run/pulls/moves';
import type { RunState } from '../../../core/run/state';
import { isSettled, type Task } from '../../../core/run/task';
import { worksApart } from '../../../core/run/work';

/** The finished tasks that changed something. Of work in the folder itself that is not known. */
export function workOf(state: RunState): Task[] {
  const mayHaveChanged = (task: Task): boolean =>
    task.changes.length > 0 || (!worksApart(state, task) && !loopOf(state.spec.flow, task.loop).scratch);
  return state.tasks.filter((task) => task.status === 'done' && !task.mark && mayHaveChanged(task));
}

export function unfinishedOf({ tasks }: RunState): Task[] {
  return tasks.filter((task) => !isSettled(task));
}

/** How many pull requests its finished work would make, with one for each task that stands alone. */
export function countApart(state: RunState): number {
  const base = { remote: '', branch: '', commit: '' };
  return intoPulls({ ...state, base, settings: { ...state.settings, pullPer: 'task' } }).pulls.length;
}
