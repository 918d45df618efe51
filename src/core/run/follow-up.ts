// How a halted run goes on after its review.
import { paragraphs } from '../formats/markdown';
import { retry } from './commands';
import type { Comment } from './events';
import { commentsText, requestOf } from './feedback';
import { isDropped } from './review';
import { type RunState, taskOf, withTask } from './state';
import { isSettled, type Task, taskKey } from './task';
import { listTasks, restarted } from './task-list';

const ASKED = 'The person has reviewed your work so far, and asks for these changes.';
const REOPENED = 'This task was given to an agent before. The person has reviewed that, and wants it done anew.';

/** The tasks that comments on the whole run are about: what it finished or, failing that, what it began. */
export function subjectsOf({ tasks }: RunState): Task[] {
  const own = tasks.filter((task) => !task.mark && !task.mend && !isDropped(task));
  const done = own.filter(({ status }) => status === 'done');
  const open = own.filter((task) => !isSettled(task));
  const choices = [
    done.filter(({ changes }) => changes.length > 0),
    open.filter(({ status }) => status !== 'todo'),
    done,
    open,
  ];
  return choices.find((choice) => choice.length > 0) ?? [];
}

/** An unfinished task hears its comments in its next try. Those on finished work become one new task for each pull request, or one in all. */
export function withRequest(before: RunState, comments: Comment[]): RunState {
  const named = [...new Set(comments.flatMap(({ item }) => item ?? []))].map((key) => taskOf(before, key));
  const isWide = named.length === 0 || comments.some(({ item, place }) => !item && place);
  const subjects = [...new Set([...named, ...(isWide ? subjectsOf(before) : [])])];
  const on = (tasks: Task[]): Comment[] =>
    comments.filter(({ item }) => !item || tasks.some(({ key }) => key === item));

  let state = goingOn(before, subjects);
  for (const task of subjects.filter(({ status }) => status !== 'done')) {
    const told = { ...task, remarks: [...task.remarks, paragraphs([ASKED, commentsText(on([task]))])] };
    state = withTask(state, task.status === 'failed' || task.status === 'skipped' ? retry(state, told) : told);
  }
  const finished = subjects.filter(({ status }) => status === 'done');
  if (subjects.length === 0) return withFollowUp(state, [], on([]));
  for (const pull of new Set(finished.map((task) => task.pull))) {
    const group = finished.filter((task) => task.pull === pull);
    if (on(group).length > 0) state = withFollowUp(state, group, on(group));
  }
  return state;
}

function withFollowUp(before: RunState, subjects: Task[], comments: Comment[]): RunState {
  const loop = loopFor(before, subjects);
  const id = unusedId(before, 'requested-change');
  const needs = subjects.filter((task) => task.loop === loop).map((task) => task.id);
  const state = listTasks(before, loop, [{ id, needs, ...requestOf(comments, subjects) }], []);
  const task = { ...taskOf(state, taskKey(loop, id)), about: subjects.map(({ key }) => key) };
  return withScope(withTask(state, task), [task]);
}

export function unusedId({ tasks }: RunState, stem: string): string {
  let number = 1;
  while (tasks.some(({ id }) => id === `${stem}-${number}`)) number += 1;
  return `${stem}-${number}`;
}

/** The loop that made most of the changes in question, since its stages and checks are the ones that fit. */
export function loopFor({ tasks, spec: { flow } }: RunState, subjects: Task[]): string {
  const makers = [subjects, tasks].map((list) => list.filter(({ changes }) => changes.length > 0));
  const candidates = [...makers, subjects].find((list) => list.length > 0) ?? [];
  const share = (key: string): number => candidates.filter(({ loop }) => loop === key).length;
  const keys = flow.loops.toSorted((a, b) => Number(a.scratch) - Number(b.scratch)).map(({ key }) => key);
  return keys.toSorted((a, b) => share(b) - share(a))[0] ?? '';
}

/** These tasks start over. Whatever could be taken back of them has been. */
export function withReopened(before: RunState, keys: string[], comments: Comment[]): RunState {
  const chosen = new Set(keys);
  const again = (task: Task): Task => {
    const own = commentsText(comments.filter(({ item }) => item === task.key));
    const wasTried = before.jobs.some(({ item, kind }) => item === task.key && kind === 'turn');
    const remark = paragraphs([wasTried && REOPENED, own]);
    const remarks = remark ? [...task.remarks.filter((each) => each !== remark), remark] : task.remarks;
    return { ...restarted(before, task), remarks, review: 'reopened' };
  };
  const tasks = keys.map((key) => taskOf(before, key));
  return { ...goingOn(before, tasks), tasks: before.tasks.map((task) => (chosen.has(task.key) ? again(task) : task)) };
}

function goingOn(state: RunState, tasks: Task[]): RunState {
  return {
    ...withScope(state, tasks),
    isFollowingUp: state.isFollowingUp || state.tasks.every(isSettled) || undefined,
  };
}

function withScope(state: RunState, tasks: Task[]): RunState {
  const batch = state.batch && [...new Set([...state.batch, ...tasks.map(({ key }) => key)])];
  return { ...state, batch, onlyLoop: tasks.every(({ loop }) => loop === state.onlyLoop) ? state.onlyLoop : undefined };
}
