// Best of several: ordinary runs of one task, each with its own agent. All that is known of a group is read from them.
import { isActive } from '../run/state';
import type { RunSummary } from '../run/summary';

export const FEWEST_CONTENDERS = 2;
export const MOST_CONTENDERS = 4;

export type ContenderRun = RunSummary & Required<Pick<RunSummary, 'contender'>>;

export type Standing = 'working' | 'awaits-pick' | 'adding' | 'added' | 'none-picked' | 'none-finished';

/** In the order in which their agents were chosen. */
export function contendersOf(runs: RunSummary[], group: string): ContenderRun[] {
  return runs
    .filter((run): run is ContenderRun => run.contender?.group === group)
    .sort((a, b) => a.contender.place - b.contender.place);
}

export function groupsAmong(runs: RunSummary[]): ContenderRun[][] {
  return [...new Set(runs.flatMap((run) => run.contender?.group ?? []))].map((group) => contendersOf(runs, group));
}

/** The one whose work is in the project or, failing that, on its way there. */
export function pickOf(contenders: ContenderRun[]): ContenderRun | undefined {
  return contenders.find((run) => run.contender.pick === 'added') ?? contenders.find((run) => run.contender.pick);
}

export function canBePicked({ awaitsAdding, status }: RunSummary): boolean {
  return awaitsAdding && !isActive(status);
}

export function standingOf(contenders: ContenderRun[]): Standing {
  const pick = pickOf(contenders)?.contender.pick;
  if (pick) return pick;
  if (contenders.every((run) => run.discarded)) return 'none-picked';
  if (contenders.some((run) => isActive(run.status))) return 'working';
  return contenders.some(canBePicked) ? 'awaits-pick' : 'none-finished';
}

/** A group that awaits a pick needs the person once, so one of its runs says so for all. */
export function withPicksAwaited(runs: RunSummary[]): RunSummary[] {
  const speakers = new Set<RunSummary | undefined>(
    groupsAmong(runs)
      .filter((contenders) => standingOf(contenders) === 'awaits-pick')
      .map((contenders) => contenders.find((run) => canBePicked(run) && run.status === 'done')),
  );
  return runs.map((run) => (speakers.has(run) ? { ...run, awaitsPick: true, needsYou: run.needsYou + 1 } : run));
}
