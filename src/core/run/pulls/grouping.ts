// Which pull request a task belongs to. Tasks that build on one another share one, and none changes it while it is open.
import { findTask, prerequisitesOf, type RunState } from '../state';
import { isSettled, type Task } from '../task';
import type { Pull } from './model';
import { findPull, hasWork, isMerged, pullPerOf } from './pull';

const NAME_LENGTH = 40;

/** Gives the task a pull request, unless it has one that can still take its work. */
export function withPullFor(state: RunState, task: Task): RunState {
  if (state.deliver !== 'pr' || task.mend || livePullOf(state, task)) return state;
  const { group, joined } =
    pullPerOf(state) === 'task'
      ? groupOf(state, task)
      : { group: [task], joined: state.pulls.findLast((pull) => !isMerged(pull)) };
  const pull = joined ?? newPull(state, task);
  const keys = new Set(group.filter((each) => !each.pull || !(isSettled(each) || each.mend)).map(({ key }) => key));
  return {
    ...state,
    pulls: joined ? state.pulls : [...state.pulls, pull],
    tasks: state.tasks.map((each) => (keys.has(each.key) ? { ...each, pull: pull.branch } : each)),
  };
}

/** What it builds on and cannot have: it was listed later, and joins tasks whose pull requests had begun apart. */
export function lackedBy(state: RunState, task: Task): Task[] {
  return groundsOf(state, task).filter((each) => {
    const pull = livePullOf(state, each);
    return pull && pull.branch !== task.pull && hasWork(pull) && each.commits.length > 0;
  });
}

function livePullOf(state: RunState, task: Task): Pull | undefined {
  const pull = findPull(state, task.pull);
  return pull && !isMerged(pull) ? pull : undefined;
}

/** One that the task file had settled has no work in this run, and so joins nothing. */
function groundsOf(state: RunState, task: Task): Task[] {
  const others = [task.about ?? [], task.origin ?? []].flat().flatMap((key) => findTask(state, key) ?? []);
  return [...prerequisitesOf(state, task), ...others].filter(({ mark }) => !mark);
}

/** The tasks that are joined to this one and lack a pull request too, and the nearest that a joined task has. */
function groupOf(state: RunState, task: Task): { group: Task[]; joined?: Pull } {
  const dependants = new Map<string, Task[]>();
  for (const each of state.tasks.filter(({ mark }) => !mark)) {
    for (const { key } of groundsOf(state, each)) {
      const list = dependants.get(key) ?? [];
      list.push(each);
      dependants.set(key, list);
    }
  }
  const [group, met] = [new Set([task]), [] as Pull[]];
  for (const member of group) {
    for (const next of [...groundsOf(state, member), ...(dependants.get(member.key) ?? [])]) {
      const pull = livePullOf(state, next);
      if (pull) met.push(pull);
      else group.add(next);
    }
  }
  return { group: [...group], joined: met.find(hasWork) ?? met[0] };
}

/** The number keeps two names apart whatever the ids are. A task's unlanded work has a hyphen after the run's name. */
function newPull(state: RunState, { id }: Task): Pull {
  const { base, pulls, spec } = state;
  if (!base) throw new Error('A pull request needs a base');
  const words =
    id
      .toLowerCase()
      .slice(0, NAME_LENGTH)
      .match(/[a-z\d]+/g) ?? [];
  const isOwn = pullPerOf(state) === 'run' && pulls.length === 0;
  const branch = isOwn ? spec.branch : `${spec.branch}_${[pulls.length + 1, ...words].join('-')}`;
  return { branch, base: base.commit, tip: base.commit, unpushed: [], answered: [] };
}
