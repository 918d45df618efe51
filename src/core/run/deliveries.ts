import { type Flow, loopOf, upstreamOf } from '../flow/flow';
import { runsOnce } from '../flow/source';
import type { NewTask } from '../formats/tasks/append';
import type { Review } from './events';
import type { RunState } from './state';
import { isSettled, type Task, taskKey } from './task';
import { listTasks, ownTasks } from './task-list';

/** New tasks, for a loop or for a task file that no loop runs. */
export interface Delivery {
  loop?: string;
  file?: string;
  tasks: NewTask[];
}

/** What a finished task hands on: what each of its stages made the last time, and the task itself if its loop forwards. */
export function deliveriesOf(flow: Flow, task: Task): Delivery[] {
  const { stages, forward } = loopOf(flow, task.loop);
  const made = stages.flatMap(({ name, produces, findings }): Delivery[] => {
    const note = task.notes.findLast((each) => each.stage === name);
    const fixes = findings?.loop && note?.review ? blockingFindings(note.review, findings.blocking) : [];
    const tasks = fixes.map(({ severity, title, text }) => ({ title, text: `${severity}: ${text}`, needs: [] }));
    return [
      { loop: produces?.loop, file: produces?.file, tasks: (!produces?.proposal && note?.items) || [] },
      { loop: findings?.loop, tasks },
    ];
  });
  const itself = forward ? [{ loop: forward, tasks: [{ title: task.title, text: task.text, needs: [] }] }] : [];
  return [...made, ...itself].filter((delivery) => delivery.tasks.length > 0);
}

export function blockingFindings(review: Review, blocking: string[]): Review['findings'] {
  return review.findings.filter((finding) => blocking.includes(finding.severity));
}

/** Tasks that go back to the same or an earlier loop start a new round. */
export function startsRound(flow: Flow, from: string, to: string | undefined): boolean {
  const position = (key?: string): number => flow.loops.findIndex((loop) => loop.key === key);
  return to !== undefined && position(to) <= position(from);
}

/** Ties delivered tasks to their origin. In a new round, each later loop that runs once is due again. */
export function afterDelivery(before: RunState, origin: Task, delivered: { loop: string; id: string }[]): RunState {
  const { flow } = before.spec;
  const keys = new Set(delivered.map(({ loop, id }) => taskKey(loop, id)));
  let state = {
    ...before,
    tasks: before.tasks.map((task) => (keys.has(task.key) ? { ...task, origin: origin.key } : task)),
  };

  const reopened = delivered.map(({ loop }) => loop).filter((loop) => startsRound(flow, origin.loop, loop));
  if (reopened.length === 0) return state;
  state = { ...state, round: state.round + 1 };
  for (const loop of flow.loops.filter(runsOnce)) {
    const isDue = upstreamOf(flow, loop.key).some((key) => reopened.includes(key));
    if (isDue && state.tasks.every((task) => task.loop !== loop.key || isSettled(task))) {
      state = listTasks(state, loop.key, ownTasks(loop, state.round), []);
    }
  }
  return state;
}
