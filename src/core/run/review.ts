// What the person may do with the tasks of a halted run, and in which order those are shown.

import { loopOf } from '../flow/flow';
import { findsOwnWork } from '../flow/source';
import type { Level } from '../proof/proof';
import type { Comment } from './events';
import { dueAgain } from './landing';
import { takeBackFromPullRefusal } from './pulls/refusals';
import { findTask, isActive, prerequisitesOf, type RunState } from './state';
import { isTaskVerified } from './summary';
import { type Task, taskKey } from './task';
import { worksApart } from './work';

const DOUBT: Record<Level, number> = { unchanged: 1, unchecked: 2, checked: 3, proven: 4 };

export function isDropped({ review }: Task): boolean {
  return review === 'dropped';
}

/** Work that did not get finished comes first, and tasks with no work to judge last. */
export function leastProvenFirst(tasks: Task[]): Task[] {
  const rankOf = (task: Task): number => {
    if (task.mark || task.status === 'skipped') return 6;
    if (task.status !== 'done') return task.status === 'todo' ? 5 : 0;
    const { proof } = task;
    if (!proof) return DOUBT[isTaskVerified(task) ? 'checked' : 'unchecked'];
    const hasCaveat = [proof.notRun, proof.allowed, proof.excused, proof.flaky].some((list) => list.length > 0);
    return DOUBT[proof.level] + (hasCaveat ? 0 : 0.5);
  };
  return tasks.toSorted((a, b) => rankOf(a) - rankOf(b));
}

/** The task, then all that build on it, near or far. One that the task file had settled has no work here. */
export function withDependants({ tasks }: RunState, task: Task): Task[] {
  const dependants = new Map<string, Task[]>();
  for (const each of tasks.filter(({ mark }) => !mark)) {
    const needs = each.needs.map((id) => taskKey(each.loop, id));
    for (const key of [...needs, ...(each.about ?? []), each.origin ?? []].flat()) {
      const list = dependants.get(key) ?? [];
      list.push(each);
      dependants.set(key, list);
    }
  }
  const found = new Set([task]);
  for (const { key } of found) for (const next of dependants.get(key) ?? []) found.add(next);
  return [...found];
}

/** Why nothing more can be decided about the run's tasks, if so. */
export function reviewRefusal(state: RunState): string | undefined {
  if (isActive(state.status)) return 'This run is still going. Wait for it to end, or stop it first.';
  if (state.undoneBy) return 'This run was undone.';
  if (state.discarded) return state.isCleared ? 'This run was discarded.' : 'This run was put away.';
  return undefined;
}

/** Why the run itself cannot take changes, so that those need a new one. */
export function whyNewRun(state: RunState): string | undefined {
  if (state.discarded) return reviewRefusal(state);
  return state.spec.flow.loops.some(findsOwnWork) ? 'A classic loop takes its tasks only from its tracker.' : undefined;
}

export function commentsRefusal(state: RunState, comments: Comment[]): string | undefined {
  const tasks = comments.flatMap(({ item }) => (item === undefined ? [] : [findTask(state, item)]));
  if (tasks.includes(undefined)) return 'This run has no such task.';
  const dropped = tasks.find((task) => task && isDropped(task));
  return dropped && `"${dropped.title}" was dropped. Reopen it, and its comments go with it.`;
}

export function reopenRefusal(state: RunState, task: Task): string | undefined {
  const lacking = [...prerequisitesOf(state, task), ...(task.about ?? []).flatMap((key) => findTask(state, key) ?? [])];
  const dropped = lacking.find(isDropped);
  return (
    takeBackRefusal(state, task) ??
    (dropped && `This builds on "${dropped.title}", which was dropped. Reopen that one, and this follows.`)
  );
}

export function dropRefusal(state: RunState, task: Task): string | undefined {
  if (isDropped(task)) return 'That task has been dropped already.';
  const isInPlace = withDependants(state, task).some((each) => !worksApart(state, each));
  const inPlace = 'This work was done in your folder itself, where it cannot be told from your own and taken back.';
  return takeBackRefusal(state, task) ?? (isInPlace ? inPlace : undefined);
}

function takeBackRefusal(state: RunState, task: Task): string | undefined {
  const refusal = reviewRefusal(state);
  if (refusal) return refusal;
  if (task.mark) return 'The task file had settled this task, so the run did nothing for it.';
  if (findsOwnWork(loopOf(state.spec.flow, task.loop)))
    return 'A classic loop works in your folder itself, and keeps its tasks in its tracker.';
  if (dueAgain(state).length) return 'This run was adding its work to your project. Resume it first.';
  const inPull = takeBackFromPullRefusal(state, withDependants(state, task));
  if (inPull) return inPull;
  const delivered = new Set(state.changes.map(({ after }) => after));
  const isInherited = (each: Task): boolean => !each.queued && each.changes.some(({ after }) => !delivered.has(after));
  return state.spec.branchedFrom && withDependants(state, task).some(isInherited)
    ? 'This work belongs to the run that this one was branched from. Review it there.'
    : undefined;
}
