// Resumes a run for its pull requests alone.
import { openMendOf } from '../../core/run/pulls/limits';
import type { PullCommand } from '../../core/run/pulls/model';
import { isEnded, isLetGo, pullsWithWork } from '../../core/run/pulls/pull';
import type { RunSettings } from '../../core/run/spec';
import { JournalReader } from '../engine/journal';
import type { Engine } from '../runs/engine';

const MOST_RESUMES = 3;

/** False if it has none that is watched. The fact says nothing new, but keeps the run from its task files. */
export async function goOnForPulls(
  engine: Engine,
  project: string,
  run: string,
  overrides?: Partial<RunSettings>,
): Promise<boolean> {
  const state = engine.runs(project).load(run);
  const watched = pullsWithWork(state).filter((pull) => !isEnded(pull) && !isLetGo(state, pull));
  const [first, mended] = [watched[0], watched.find((pull) => openMendOf(state, pull))];
  if (!first) return false;
  const command: PullCommand = mended
    ? { type: 'mend-requested', pull: mended.branch, causes: [] }
    : { type: 'pull-watched', pull: first.branch, isWatched: true };
  await engine.resume(project, run, { overrides, command });
  return true;
}

/** It has been resumed time and again, and has neither halted nor landed anything. It may be what kills the engine. */
export function keepsCrashing(runFolder: string): boolean {
  const types = new JournalReader(runFolder).next().map(({ type }) => type);
  const since = types.slice(types.findLastIndex((type) => type === 'run-halted' || type === 'landed') + 1);
  return since.filter((type) => type === 'run-resumed').length > MOST_RESUMES;
}
