// The run once some of its tasks' work has been taken back.
import { blankProof, verifies } from '../proof/proof';
import type { Drop } from './events';
import type { RunState } from './state';
import { isTaskVerified, isVerified } from './summary';
import type { Task } from './task';
import { restarted } from './task-list';
import { skip } from './transitions';
import { headOf, targetOf, unlandedChanges } from './work';

export function afterDrop(before: RunState, { items, moves, rewritten }: Drop): RunState {
  const keys = new Set(items);
  const dropped = before.tasks.filter(({ key }) => keys.has(key));
  const gone = new Set(dropped.flatMap(({ changes }) => changes.map(({ after }) => after)));
  const wasCheckedWithThem = checkedWith(before, dropped);
  const state: RunState = {
    ...before,
    changes: before.changes.filter(({ after }) => !gone.has(after)),
    tip: moves.find(({ branch }) => branch === targetOf(before))?.to ?? before.tip,
    tasks: before.tasks.map((task) => {
      if (keys.has(task.key)) return emptied(before, task);
      const moved = task.queued ? withCommits(task, rewritten) : task;
      return isTaskVerified(task) && wasCheckedWithThem(task) ? unproven(moved) : moved;
    }),
  };
  return { ...state, verified: isVerified(state) };
}

/** The checks that a later task has passed ran on the remaining work too. */
export function afterLaterLanding(state: RunState, landed: Task): RunState {
  const { proof, queued, pull } = landed;
  if (!proof?.commit || !verifies(proof) || !state.tasks.some((task) => task.proof?.isLapsed)) return state;
  const { tree, commit, checks, excused, sessions } = proof;
  const renewed = { ...blankProof('checked'), tree, commit, checks, excused, sessions: { work: sessions.work } };
  const isCovered = (task: Task): boolean | undefined =>
    task.status === 'done' && task.proof?.isLapsed && Boolean(task.queued) === Boolean(queued) && task.pull === pull;
  return { ...state, tasks: state.tasks.map((task) => (isCovered(task) ? { ...task, proof: renewed } : task)) };
}

function emptied(state: RunState, task: Task): Task {
  const { takenBack = [], changes, work, queued, summary, remarks, notes } = task;
  const made = [...changes, ...(work && !queued ? unlandedChanges(work) : [])];
  return {
    ...skip(restarted(state, task)),
    summary,
    remarks,
    notes,
    review: 'dropped',
    takenBack: [...takenBack, ...made],
  };
}

/** Whether the files on which a task was checked held work of any of these. */
function checkedWith({ changes, jobs }: RunState, dropped: Task[]): (task: Task) => boolean {
  const positions = new Map(changes.map(({ after }, at) => [after, at]));
  const lastJobs = new Map(jobs.map(({ item, id }) => [item, id]));
  const turnOf = ({ queued, changes: own }: Task, at: number): number =>
    queued ? changes.length + queued : (positions.get(own.at(at)?.after ?? '') ?? -1);
  const landed = dropped.filter((task) => task.changes.length > 0);
  const firstTurn = Math.min(...landed.map((task) => turnOf(task, 0)));
  const firstJob = Math.min(...landed.map(({ key }) => lastJobs.get(key) ?? 0));
  return (task) => (task.changes.length > 0 ? turnOf(task, -1) > firstTurn : (lastJobs.get(task.key) ?? 0) > firstJob);
}

function unproven(task: Task): Task {
  return { ...task, checks: [], proof: { ...blankProof('unchecked'), commit: task.proof?.commit, isLapsed: true } };
}

function withCommits(task: Task, rewritten: Drop['rewritten']): Task {
  const { work, proof } = task;
  if (!work || !rewritten[work.base]) return task;
  const idOf = (id: string): string => rewritten[id]?.id ?? id;
  const commits = work.commits.map((commit) => ({ ...commit, ...rewritten[commit.id] }));
  const head = idOf(headOf(work));
  return {
    ...task,
    work: { base: idOf(work.base), commits, start: head, files: head },
    commits: task.commits.map((commit) => ({ ...commit, id: idOf(commit.id) })),
    changes: task.changes.map(({ before, after }) => ({ before: idOf(before), after: idOf(after) })),
    proof: proof && { ...proof, commit: proof.commit && idOf(proof.commit) },
  };
}
