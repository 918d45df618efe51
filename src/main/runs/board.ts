// Every run that is going or waiting, and every open pull request, in all projects.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Board } from '../../core/api/board';
import { needsYouBesidePulls, watchedPullsOf } from '../../core/run/pulls/listing';
import { isActive } from '../../core/run/state';
import type { RunSummary } from '../../core/run/summary';
import { agentsAtWork, queueOrder } from '../engine/together/agent-queue';
import { readLimits, spentToday } from '../engine/together/limits';
import { projectHome } from '../projects/project';
import { entriesIn } from '../system/folders';
import { listRuns } from './store';

const POLL_MS = 500;

function isGoingOrWaiting(run: RunSummary): boolean {
  return isActive(run.status) || (needsYouBesidePulls(run) && run.status !== 'interrupted');
}

export function readBoard(home: string): Board {
  const runs = entriesIn(join(home, 'projects')).flatMap(({ path }) => {
    const folder = join(home, 'projects', path);
    return listRuns(folder).runs.filter(
      (run) =>
        (isGoingOrWaiting(run) || run.pulls?.some(({ isWatched }) => isWatched)) &&
        // A run that came from a file names the project that it was made in.
        projectHome(home, run.project) === folder &&
        existsSync(run.project),
    );
  });
  const order = queueOrder(home);
  return {
    ...readLimits(home),
    runs: runs
      .filter(isGoingOrWaiting)
      .sort((a, b) => Number(isActive(b.status)) - Number(isActive(a.status)) || order(a, b)),
    pulls: watchedPullsOf(runs),
    agentsAtWork: agentsAtWork(home),
    spentTodayUsd: spentToday(home),
  };
}

export async function* watchBoard(home: string, signal?: AbortSignal): AsyncGenerator<Board> {
  for (let shown = ''; ; await sleep(POLL_MS, undefined, { signal })) {
    const board = readBoard(home);
    const text = JSON.stringify(board);
    if (text !== shown) yield board;
    shown = text;
  }
}
