// How a pull request's tip moves, and which tasks then have to land again.
import type { Landing } from '../events';
import { type RunState, taskOf, withTask } from '../state';
import { isSettled, type Task } from '../task';
import { finish, running, skip, toMerge } from '../transitions';
import { withPullFor } from './grouping';
import type { PullFact } from './model';
import { amendPull, findPull, hasWork, isEnded, isMerged, pullOf } from './pull';

/** Its commits were proven on another tip than its pull request has now, or that has been merged without them. */
export function isOvertaken(state: RunState, task: Task): boolean {
  const pull = findPull(state, task.pull);
  if (!pull || !task.work?.commits.length) return false;
  return pull.tip !== task.merge?.target || (isMerged(pull) && !task.mend);
}

export function withLanding(state: RunState, task: Task, { commits }: Landing): RunState {
  const [pull, commit] = [findPull(state, task.pull), commits.at(-1)?.id];
  if (!pull || !commit) return state;
  return amendPull(state, pull.branch, {
    tip: commit,
    base: task.mend?.base ?? pull.base,
    unpushed: [...pull.unpushed, { item: task.key, commit }],
  });
}

/** A pull request that holds nothing yet starts from the newest base. */
export function withBase(state: RunState, { commit }: PullFact<'base-found'>): RunState {
  return state.pulls
    .filter((pull) => !hasWork(pull))
    .reduce((each, { branch }) => amendPull(each, branch, { base: commit, tip: commit }), state);
}

/** The tip follows theirs, even if they have rewritten it. What we had not pushed is replayed there. */
export function withTheirPush(state: RunState, { pull: branch, commit }: PullFact<'pull-moved'>, at: number): RunState {
  const { pushed, unpushed } = pullOf(state, branch);
  if (pushed === commit) return state;
  const theirs = { tip: commit, pushed: commit, pushedAt: at, isTheirs: true, unpushed: [], lacksMend: undefined };
  return setOut(
    amendPull(state, branch, theirs),
    unpushed.map(({ item }) => item),
  );
}

/** Once it is merged or closed there is nothing to mend. Work that a merge has missed goes to a new pull request. */
export function afterSeen(before: RunState, { pull: branch }: PullFact<'pull-seen'>): RunState {
  const pull = pullOf(before, branch);
  if (!isEnded(pull)) return before;
  const state = before.tasks
    .filter((task) => task.mend && task.pull === branch && !isSettled(task) && !task.step && task.phase !== 'land')
    .reduce((each, task) => withTask(each, skip(task)), before);
  if (!isMerged(pull) || !pull.pushed) return state;
  const missed = pull.unpushed.map(({ item }) => item).filter((key) => !taskOf(state, key).mend);
  return setOut(amendPull(state, branch, { tip: pull.pushed, unpushed: [] }), missed);
}

/** A conflict on the way is none of their doing, so they get a fresh set of tries. */
function setOut(before: RunState, keys: string[]): RunState {
  const again = (task: Task): Task => ({ ...running(task), forgiven: task.tries });
  const state = keys.reduce((each, key) => withTask(each, again(taskOf(each, key))), before);
  return keys.reduce((each, key) => withPullFor(each, taskOf(each, key)), state);
}

/** Each task's own commits set out for the base, in the order in which they landed. The person's branch keeps its own. */
export function intoPulls(before: RunState): RunState {
  const positions = new Map(before.changes.map(({ after }, at) => [after, at]));
  const turnOf = ({ queued, changes }: Task): number =>
    queued ? positions.size + queued : (positions.get(changes.at(-1)?.after ?? '') ?? -1);
  const landed = before.tasks
    .filter((task) => (task.queued ? task.status !== 'skipped' : task.status === 'done' && task.changes.length > 0))
    .sort((a, b) => turnOf(a) - turnOf(b));
  const state = landed.reduce<RunState>(
    (each, task, at) => {
      const { commits, changes, proof, queued } = task;
      return withTask(each, { ...task, queued: at + 1, added: queued ? undefined : { commits, changes, proof } });
    },
    { ...before, deliver: 'pr', isDeferring: undefined },
  );
  return setOut(
    state,
    landed.map(({ key }) => key),
  );
}

/** The run without its pull requests. A task that was on the person's branch before is as it was then. */
export function outOfPulls(state: RunState): RunState {
  if (state.pulls.length === 0) return state;
  const freed = ({ added, ...task }: Task): Task => {
    const own = { ...task, pull: undefined, added: undefined } as Task;
    if (!added) return own;
    return finish({ ...toMerge(running(own)), ...added, work: undefined, conflicts: [], queued: undefined });
  };
  return { ...state, pulls: [], tasks: state.tasks.map(freed) };
}
