// What bounds the mending of a pull request.
import { isOverBudget } from '../budget';
import type { RunState } from '../state';
import type { Task } from '../task';
import { type Cause, MEND_ROUNDS, type Pull } from './model';
import { mendsOf } from './pull';

export function roundsOf(state: RunState, pull: Pull): { used: number; limit: number } {
  const limit = Math.max(pull.rounds ?? 0, state.settings.mendRounds ?? MEND_ROUNDS.usual);
  return { used: mendsOf(state, pull).length, limit };
}

/** What the person would have to raise before another round. */
export function mendLimitOf(state: RunState, pull: Pull): 'rounds' | 'budget' | undefined {
  const { used, limit } = roundsOf(state, pull);
  if (used >= limit) return 'rounds';
  return isOverBudget(state) ? 'budget' : undefined;
}

/** The round that has begun and not ended. */
export function openMendOf(state: RunState, pull: Pull): Task | undefined {
  return mendsOf(state, pull).find(({ status }) => status === 'todo' || status === 'running' || status === 'waiting');
}

/** Those that no round has had, each once. Asking this first spares fetching a log twice. */
export function unheard<Each extends Pick<Cause, 'id'>>(state: RunState, pull: Pull, causes: Each[]): Each[] {
  const heard = new Set(mendsOf(state, pull).flatMap(({ mend }) => mend?.causes.map(({ id }) => id) ?? []));
  return [...new Map(causes.filter(({ id }) => !heard.has(id)).map((cause) => [cause.id, cause])).values()];
}
