import { isOverBudget } from '../../../core/run/budget';
import { delayOf } from '../../../core/run/chain';
import type { RunState } from '../../../core/run/state';
import type { Task } from '../../../core/run/task';
import { timerWords } from '../../ui/words';

export type Delay = NonNullable<ReturnType<typeof delayOf>> & { task: Task };

/** The tries that will start by themselves when their time comes, the soonest first. */
export function delaysOf(state: RunState, now: number): Delay[] {
  if (state.status !== 'running' || isOverBudget(state)) return [];
  return state.tasks
    .flatMap((task) => {
      const delay = delayOf(state, task, now);
      return delay ? { ...delay, task } : [];
    })
    .sort((a, b) => a.until - b.until);
}

export function countdownWords({ isLimit, until }: Delay, now: number): string {
  return `Waiting ${isLimit ? 'for limit' : 'to try again'}, ${timerWords(Math.ceil((until - now) / 1000) * 1000)} left`;
}
