import { stageOf } from '../flow/flow';
import { type Job, type RunState, taskOf } from './state';

export interface Checkpoint {
  name: string;
  at: number;
  session: number;
}

/** Checkpoints only name places for people and tools. A run resumes from its journal, wherever it stood. */
export function checkpointsOf(state: RunState): Checkpoint[] {
  const counts = new Map<string, number>();
  return state.jobs.flatMap((job) => {
    const pattern = patternOf(state, job);
    if (!pattern) return [];
    const count = (counts.get(pattern) ?? 0) + 1;
    counts.set(pattern, count);
    return { name: pattern.replace(/_N$/, `_${count}`), at: job.endedAt ?? 0, session: job.id };
  });
}

/** Its name is for tools, such as `iteration_2`. A person reads "Try 2". */
export function checkpointWords(name: string): string {
  return name
    .replace(/^iteration_/, 'try_')
    .replace(/^commit_ready$/, 'ready_to_save')
    .replaceAll('_', ' ')
    .replace(/^./, (first) => first.toUpperCase());
}

/** A try reaches its stage's checkpoint by giving a result other than a question. */
export function patternOf(state: RunState, { result, item, stage }: Job): string | undefined {
  if (!result || result.status === 'question') return undefined;
  return stageOf(state.spec.flow, { loop: taskOf(state, item).loop, stage }).checkpoint;
}
