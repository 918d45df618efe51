import { needsBudget } from '../../../../core/run/budget';
import type { RunState } from '../../../../core/run/state';
import { summarise } from '../../../../core/run/summary';
import { isPrivate } from '../../../../core/run/work';

/** How a halted run ended, in a sentence. */
export function verdictOf(state: RunState): string {
  if (state.undoneBy) {
    return isPrivate(state)
      ? 'Everything that this run added to your folder was taken back.'
      : `Commit ${state.undoneBy.slice(0, 7)} took back everything that this run landed.`;
  }
  if (state.isCleared) {
    return state.changes.length > 0
      ? 'The work that was kept apart was thrown away. What had been added to your project stays.'
      : 'Its work was thrown away, and none of it was added to your project.';
  }
  if (state.discarded) return 'This run was put away, and cannot be resumed.';
  if (needsBudget(state)) return 'The budget ran out before the work was finished.';
  switch (state.status) {
    case 'done':
      if (summarise(state).nothingToVerify) return 'This pipeline changes no code, so there was nothing to check.';
      return summarise(state).verified
        ? 'Ralph Studio ran the checks itself, and they passed.'
        : 'No check has proven all of this work, so look it over yourself.';
    case 'failed':
      return 'A limit was reached before the work passed. Resume to allow more tries.';
    case 'interrupted':
      return 'Ralph Studio ended while this was running. Resume to go on from there.';
    default:
      return 'The work so far is kept. Resume to go on from there.';
  }
}
