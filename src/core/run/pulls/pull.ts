// Finding a run's pull requests, and their tasks.
import type { RunState } from '../state';
import type { Task } from '../task';
import type { Pull, PullPer } from './model';

export function findPull({ pulls }: RunState, branch: string | undefined): Pull | undefined {
  return branch === undefined ? undefined : pulls.find((pull) => pull.branch === branch);
}

export function pullOf(state: RunState, branch: string): Pull {
  const pull = findPull(state, branch);
  if (!pull) throw new Error(`The run has no pull request "${branch}"`);
  return pull;
}

/** The same state, if that changes nothing. */
export function amendPull(state: RunState, branch: string, news: Partial<Pull>): RunState {
  const pull = pullOf(state, branch);
  const isKnown = Object.entries(news).every(
    ([name, value]) => JSON.stringify(Reflect.get(pull, name)) === JSON.stringify(value),
  );
  return isKnown ? state : { ...state, pulls: state.pulls.with(state.pulls.indexOf(pull), { ...pull, ...news }) };
}

/** Those that hold a commit. Tasks that change nothing need no pull request. */
export function pullsWithWork({ pulls }: RunState): Pull[] {
  return pulls.filter(hasWork);
}

export function hasWork({ pushed, unpushed }: Pull): boolean {
  return pushed !== undefined || unpushed.length > 0;
}

export function isPushed({ pulls }: RunState): boolean {
  return pulls.some(({ pushed }) => pushed !== undefined);
}

export function isMerged({ seen }: Pull): boolean {
  return seen?.state === 'merged';
}

export function isEnded({ seen }: Pull): boolean {
  return seen !== undefined && seen.state !== 'open';
}

/** A flow's later loops build on all that the earlier ones did, so none of its tasks stands alone. */
export function pullPerOf({ settings, spec }: RunState): PullPer {
  return spec.flow.loops.length > 1 ? 'run' : (settings.pullPer ?? 'run');
}

/** With its mends, and with those that have yet to begin. */
export function tasksOfPull(state: RunState, pull: Pull): Task[] {
  const takesRest = pullPerOf(state) === 'run' && pull === state.pulls.findLast((each) => !isMerged(each));
  return state.tasks.filter(
    (task) => !task.mark && (task.pull ? task.pull === pull.branch : takesRest && task.status === 'todo'),
  );
}

export function mendsOf({ tasks }: RunState, { branch }: Pull): Task[] {
  return tasks.filter((task) => task.mend && task.pull === branch);
}

/** Git can do all of this mend, unless it meets a conflict. */
export function onlyMerges({ mend }: Task): boolean {
  return mend?.causes.every(({ kind }) => kind === 'conflict') ?? false;
}

/** The person has put the run away, or has said that this one is not to be looked after. */
export function isLetGo({ discarded }: RunState, { isUnwatched }: Pull): boolean {
  return discarded || isUnwatched === true;
}
