import { isOpen } from '../../core/formats/tasks/batches';
import type { TaskSpec } from '../../core/run/spec';
import type { Engine } from '../runs/engine';
import type { TasksRequest } from '../tasks/graph';
import { planTasks } from '../tasks/sources';

/** The ids of the tasks that this source has to do now. All that a schedule knows of a source comes through here. */
export async function openTaskIds(engine: Engine, request: TasksRequest): Promise<string[]> {
  const { tasks } = await planTasks(engine, { ...request, allowEmpty: true }, false);
  return tasks.filter(({ status, heldBack }) => isOpen(status) && !heldBack).map(idForSchedule);
}

/** An issue that has been opened again is a new one. */
export function idForSchedule({ id, issue }: Pick<TaskSpec, 'id' | 'issue'>): string {
  return issue?.opening ? `${id}\0${issue.opening}` : id;
}
