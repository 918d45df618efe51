import { findsOwnWork } from '../flow/source';
import type { Fact } from './events';
import { outOfPulls } from './pulls/moves';
import type { Job, RunState } from './state';
import { isSettled, type Task } from './task';
import { restarted } from './task-list';
import { inTry, skip } from './transitions';

type Branching = Extract<Fact, { type: 'run-branched' }>;

/** Why a run cannot be branched from before this job, if it cannot. */
export function branchRefusal(
  { spec, deliver, tasks, positions, jobs }: RunState,
  job: Job | undefined,
): string | undefined {
  if (job?.kind !== 'turn') return "A run can be branched only where an agent's try begins.";
  const loop = tasks[positions.get(job.item) ?? -1]?.loop;
  const isTrackerAhead = spec.flow.loops
    .filter(findsOwnWork)
    .some(({ key }) => key === loop || tasks.some((task) => task.loop === key && !isSettled(task)));
  if (isTrackerAhead) return 'A classic loop works from its tracker in the project folder, so it cannot be branched.';
  if (jobs.slice(0, job.id).some(({ item }) => tasks[positions.get(item) ?? -1]?.mend))
    return 'From here on the run was mending a pull request. Branch from an earlier try.';
  return deliver === 'in-place'
    ? 'This run worked in the project folder, so its files as they were are not kept.'
    : undefined;
}

/** The run goes on by itself from here, on its own branch. One task keeps its work so far. Any other that was unfinished starts over. */
export function branch(before: RunState, { item: key, work, prompt }: Branching): RunState {
  const state = outOfPulls(before);
  const moved = (task: Task): Task => ({
    ...inTry(task),
    slot: undefined,
    ready: false,
    guardSnapshot: undefined,
    retries: 0,
    notBefore: undefined,
    branch: undefined,
    unsaved: undefined,
    work,
    prompt,
  });
  return {
    ...state,
    tasks: state.tasks.map((task) =>
      task.key === key
        ? moved(task)
        : isSettled(task) || task.phase === 'deliver'
          ? task
          : task.mend
            ? skip(task)
            : restarted(state, task),
    ),
    deliver: 'branch',
    isDeferring: undefined,
    tip: undefined,
    version1: undefined,
    outages: {},
    changes: [],
    batch: undefined,
    onlyLoop: undefined,
  };
}
