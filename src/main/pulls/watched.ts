// The runs of all projects that have a pull request to watch, from their summaries.

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { RunRef } from '../../core/api/desktop';
import { projectHome } from '../projects/project';
import { visitOf } from '../runs/away';
import { isReplays } from '../runs/replays';
import { listRuns } from '../runs/store';
import { attempt } from '../system/attempt';

export function watchedRuns(home: string): RunRef[] {
  const parent = join(home, 'projects');
  return (attempt(() => readdirSync(parent)) ?? []).flatMap((name) => {
    const folder = join(parent, name);
    return (attempt(() => listRuns(folder).runs) ?? [])
      .filter(({ pulls }) => pulls?.some(({ isWatched }) => isWatched))
      .filter(({ id, away }) => !away && !visitOf(join(folder, 'runs', id)))
      .filter(
        ({ project }) => projectHome(home, project) === folder && existsSync(project) && !isReplays(home, project),
      )
      .map(({ project, id }) => ({ project, run: id }));
  });
}
