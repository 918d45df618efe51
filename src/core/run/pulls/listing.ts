// The pull requests of many runs, from their summaries.
import type { RunSummary } from '../summary';
import type { PullSummary } from './standing';

export interface ListedPull extends PullSummary {
  project: string;
  run: string;
  startedAt: number;
}

/** Those that need the person come first, then those of the newest run. */
export function watchedPullsOf(runs: RunSummary[]): ListedPull[] {
  return runs
    .flatMap(({ pulls = [], project, id: run, startedAt }) =>
      pulls.filter(({ isWatched }) => isWatched).map((pull) => ({ ...pull, project, run, startedAt })),
    )
    .sort((a, b) => Number(b.needsYou) - Number(a.needsYou) || b.startedAt - a.startedAt);
}

/** It needs the person for something that no card of a pull request settles. */
export function needsYouBesidePulls({ needsYou, pulls = [] }: RunSummary): boolean {
  return needsYou > pulls.filter((pull) => pull.needsYou).length;
}
