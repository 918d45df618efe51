// What follows from a fact about a pull request.
import type { RunState } from '../state';
import { isSettled } from '../task';
import { withMend } from './mends';
import type { PullCommand } from './model';
import { afterSeen, withBase, withTheirPush } from './moves';
import { notePull } from './noting';

/** `state` has the fact noted already. */
export function afterPullCommand(state: RunState, fact: PullCommand, at: number): RunState {
  switch (fact.type) {
    case 'base-found':
      return withBase(state, fact);
    case 'pull-moved':
      return withTheirPush(state, fact, at);
    case 'pull-seen':
      return afterSeen(state, fact);
    case 'mend-requested':
      return withMend(state, fact);
    default:
      return state;
  }
}

/** What recording it would do: nothing, change the record, or give the run something to work on too. */
export function effectOf(before: RunState, fact: PullCommand): 'none' | 'news' | 'work' {
  const after = afterPullCommand(notePull(before, fact, 0), fact, 0);
  if (after === before) return 'none';
  const hasWork = after.tasks.some((task, at) => {
    const was = before.tasks[at];
    return !isSettled(task) && (!was || isSettled(was));
  });
  return hasWork ? 'work' : 'news';
}
