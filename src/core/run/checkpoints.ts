import { stageOf } from '../flow/flow';
import { type RunState, type Session, taskOf } from './state';

export interface Checkpoint {
  name: string;
  at: number;
  session: number;
}

/** Checkpoints only name places for people and tools. A run resumes from its journal, wherever it stood. */
export function checkpointsOf(state: RunState): Checkpoint[] {
  const counts = new Map<string, number>();
  return state.sessions.flatMap((session) => {
    const pattern = patternOf(state, session);
    if (!pattern) return [];
    const count = (counts.get(pattern) ?? 0) + 1;
    counts.set(pattern, count);
    return { name: pattern.replace(/_N$/, `_${count}`), at: session.endedAt ?? 0, session: session.id };
  });
}

/** A try reaches its stage's checkpoint by giving a result other than a question. */
export function patternOf(state: RunState, { result, item, stage }: Session): string | undefined {
  if (!result || result.status === 'question') return undefined;
  return stageOf(state.spec.flow, { loop: taskOf(state, item).loop, stage }).checkpoint;
}
