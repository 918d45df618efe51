import type { RunStore } from '../runs/store';
import { planTasks, type TasksRequest } from '../tasks/graph';

/** The ids of the open tasks that this source has now. All that a schedule knows of a source comes through here. */
export async function openTaskIds(runs: RunStore, request: TasksRequest): Promise<string[]> {
  const { tasks } = planTasks(runs, { ...request, allowEmpty: true });
  return tasks.filter(({ status }) => status !== 'done' && status !== 'skipped').map(({ id }) => id);
}
