import type { TaskSetup } from '../../core/api/models';
import { overwrite, type Queried, queries, useSteadyQuery } from './queries';

/** The project's `.ralph/config.yaml`, and how its worktrees would be set up. */
export function useTaskSetup(project: string): Queried<TaskSetup> {
  return useSteadyQuery(queries.tasks.setup.queryOptions({ input: { project }, refetchOnWindowFocus: true }));
}

export function showTaskSetup(project: string, setup: TaskSetup): void {
  overwrite(queries.tasks.setup.queryKey({ input: { project } }), setup);
}
