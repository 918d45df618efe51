// Which of a run's work goes to its workers.
import { type Flow, loopOf } from '../flow/flow';
import { runsStages } from '../flow/source';
import { usesWorkspace } from '../flow/workspace';
import type { Fact } from '../run/events';
import type { Permit } from '../run/permits';
import type { RunSettings } from '../run/spec';
import type { Job, RunState } from '../run/state';
import { isSettled, type Task } from '../run/task';
import { headOf, worksApart } from '../run/work';

export const UNSHARED =
  'Workers get the project by its git remote, with all the commits that it builds on. They see neither your uncommitted edits nor ignored files.';
export const NO_REMOTE =
  'Workers get the project by a git remote that they and this computer can reach, and this project has none. Publish it, or name a shared repository in Settings, under Workers.';
export const ATTENDED = 'A stage in which you talk to the agent runs on this computer, not on a worker.';

export function goesToWorkers(flow: Flow, { workers, deliver }: RunSettings): boolean {
  return Boolean(workers) && deliver !== 'in-place' && usesWorkspace(flow, 'worktree');
}

/** Why none of the task's steps can go to a worker, if none can. */
export function reasonToStay(state: RunState, task: Task): string | undefined {
  if (!worksApart(state, task) || !runsStages(loopOf(state.spec.flow, task.loop)))
    return 'Work in your folder itself runs on this computer, because workers cannot reach that folder.';
  const wasTried = state.jobs.slice(0, state.lastLocalJob ?? 0).some(({ item, before }) => before && item === task.key);
  return wasTried || (state.lastLocalJob !== undefined && task.work && task.work.start !== headOf(task.work))
    ? 'A task that began without workers stays on this computer, because it may hold your uncommitted edits.'
    : undefined;
}

/** A run can let a worker's sandbox reach another computer. All else about it is for the worker to say. */
export function holdsOnWorkers({ kind, what }: Permit): boolean {
  return kind === 'host' && !/^(\*|(.*\.)?localhost|127\.[\d.]+|0\.0\.0\.0|\[?::1?\]?)(:\d+)?$/i.test(what);
}

/** The task's last try, if it was sent to the workers and its outcome never came. A branched run has another run's. */
export function unansweredTry(state: RunState, { unsaved, phase }: Task): Job | undefined {
  const job = state.jobs[(unsaved ?? 0) - 1];
  return phase === 'turn' && job?.placement?.activity.startsWith(`${state.spec.id}.`) ? job : undefined;
}

/** The activities of the checks that may have outlived an engine. Nobody takes their results. */
export function strandedChecks({ spec, tasks, jobs }: RunState): string[] {
  const lastJobs = new Map(jobs.map((job) => [job.item, job]));
  return tasks.flatMap((task) => {
    const job = isSettled(task) ? undefined : lastJobs.get(task.key);
    return job?.kind !== 'turn' && job?.placement?.activity.startsWith(`${spec.id}.`) ? job.placement.activity : [];
  });
}

export function rejoining(state: RunState, task: Task, job: Job): Extract<Fact, { type: 'try-rejoined' }> {
  const taken = new Set(state.tasks.map(({ slot }) => slot));
  let free = 1;
  while (taken.has(free)) free += 1;
  // What it was lent is not kept, and cannot have been more.
  const step = { kind: 'turn', session: job.id, agent: job.label, budgetUsd: state.settings.turnBudgetUsd } as const;
  return { type: 'try-rejoined', item: task.key, slot: task.slot ?? free, step };
}
