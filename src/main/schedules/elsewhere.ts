// A schedule that another computer has saved here works in a copy of the project, whose files only that one can tick.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { issueQueryOf } from '../../core/formats/tasks/issues/query';
import type { SavedRequest, Schedule } from '../../core/schedule/schedule';
import { projectHome } from '../projects/project';
import { visitOf } from '../runs/away';
import { isCheckout } from '../runs/departure';
import type { Engine } from '../runs/engine';

/** It exists from when a schedule's run has gone back until the files that it ticked there have been sent. */
export function staleMark(home: string, project: string): string {
  return join(projectHome(home, project), 'files-are-stale');
}

function readsTaskFile(request: SavedRequest): boolean {
  return request.kind === 'tasks' && !issueQueryOf(request.file);
}

/** Why a run now would do the same tasks again. */
export function holdForReturn(engine: Engine, { project, request }: Schedule, last?: string): string | undefined {
  if (!last || !readsTaskFile(request) || !isCheckout(engine.home, project)) return undefined;
  const runs = engine.runs(project);
  const isOwed = visitOf(runs.folderOf(last))
    ? existsSync(staleMark(engine.home, project))
    : runs.list().runs.some(({ id, status, awaitsAdding }) => id === last && status === 'done' && awaitsAdding);
  return isOwed ? 'The work of its last run has yet to come back.' : undefined;
}
