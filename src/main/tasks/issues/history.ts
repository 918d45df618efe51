// What a project's runs have done for its issues. Their journals are the only record of that.

import { type IssueQuery, issueQueryOf } from '../../../core/formats/tasks/issues/query';
import type { IssueLink } from '../../../core/formats/tasks/types';
import { type Standing, standingOfTask } from '../../../core/run/issues/standing';
import { isActive, type RunState } from '../../../core/run/state';
import { isSettled } from '../../../core/run/task';
import { journalPath } from '../../engine/journal';
import { visitOf } from '../../runs/away';
import type { Engine } from '../../runs/engine';
import { attempt } from '../../system/attempt';
import { sizeOf } from '../../system/files';

const MOST_KNOWN = 5000;

export interface Dealing {
  id: string;
  link: IssueLink;
  run: string;
  query: IssueQuery;
  branch?: string;
  standing?: Standing;
  /** The run is going, and has yet to finish with it. */
  isClaimed: boolean;
}

/** By folder. A journal is read again only when it has grown, or its engine has died. */
const known = new Map<string, { stamp: string; dealings: Dealing[] }>();

/** Those of the newest run first. */
export function dealingsOf(engine: Engine, project: string): Dealing[] {
  const runs = engine.runs(project);
  return runs.list().runs.flatMap(({ id, taskFile, status }) => {
    const query = issueQueryOf(taskFile);
    if (!query) return [];
    const folder = runs.folderOf(id);
    // The computer that sent it speaks for it.
    if (visitOf(folder)?.sitting) return [];
    const stamp = `${sizeOf(journalPath(folder))} ${status}`;
    if (known.get(folder)?.stamp !== stamp) {
      const state = engine.going(id)?.driver.state ?? attempt(() => runs.load(id));
      if (!state) return [];
      if (known.size >= MOST_KNOWN) known.clear();
      known.set(folder, { stamp, dealings: dealingsIn(state, query) });
    }
    return known.get(folder)?.dealings ?? [];
  });
}

function dealingsIn(state: RunState, query: IssueQuery): Dealing[] {
  const { id: run, repository } = state.spec;
  const isGoing = isActive(state.status) && !state.isTending;
  return state.tasks.flatMap((task) => {
    const [standing, isClaimed] = [standingOfTask(state, task), isGoing && !isSettled(task)];
    if (!task.issue || !(standing || isClaimed)) return [];
    return { id: task.id, link: task.issue, run, query, branch: repository?.branch, standing, isClaimed };
  });
}
