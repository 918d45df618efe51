import type { TaskPlan } from '../../../core/api/models';
import { isActive } from '../../../core/run/state';
import type { GraphTask } from '../graph/TaskGraph';

export interface PlannedTask extends GraphTask {
  /** From 1. A finished task has none. */
  batch?: number;
  /** Its issue cannot be started, so it has no batch either. */
  isHeld: boolean;
}

/** The tasks as the graph and the list show them before a run. */
export function plannedTasks({ tasks, batches, unfinished }: TaskPlan): PlannedTask[] {
  const batchOf = new Map(batches.flatMap((ids, index) => ids.map((id) => [id, index + 1] as const)));
  const isLive = unfinished !== undefined && isActive(unfinished.status);
  return tasks.map(({ id, title, needs, waitsFor, status: mark, heldBack }) => {
    // A mark that a crash or another tool left does not mean that anything runs.
    const status = mark === 'running' && !isLive ? 'todo' : mark;
    const batch = batchOf.get(id);
    const stated = new Set(needs);
    const implied = waitsFor.filter((need) => !stated.has(need));
    return {
      id,
      title,
      needs: waitsFor,
      implied,
      status,
      batch,
      isHeld: heldBack !== undefined,
      note: heldBack ? 'Held back' : status === 'todo' ? `Batch ${batch}` : undefined,
    };
  });
}
