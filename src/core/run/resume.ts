import { isActive, type RunState } from './state';
import type { Task } from './task';

/** A run whose engine died: whatever was in flight is not any more. A halted run is returned as it is. */
export function interrupt(state: RunState): RunState {
  if (!isActive(state.status)) return state;
  return {
    ...state,
    status: 'interrupted',
    tasks: state.tasks.map((task): Task => (task.step ? { ...task, step: undefined } : task)),
    jobs: state.jobs.map((job) =>
      job.status === 'running' ? { ...job, status: 'interrupted', endedAt: state.updatedAt } : job,
    ),
  };
}
