import { isActive, type RunState, type Task } from './state';

/** A run whose engine died: whatever was in flight is not any more. A halted run is returned as it is. */
export function interrupt(state: RunState): RunState {
  if (!isActive(state.status)) return state;
  return {
    ...state,
    status: 'interrupted',
    tasks: state.tasks.map((task): Task => (task.step ? { ...task, step: undefined } : task)),
    sessions: state.sessions.map((session) =>
      session.status === 'running' ? { ...session, status: 'interrupted', endedAt: state.updatedAt } : session,
    ),
  };
}
