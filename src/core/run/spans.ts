// What happens to a task between its jobs, for the timeline.
import { delayOf } from './chain';
import type { RunEvent } from './events';
import { findTask, type RunState, type Span, waitOf } from './state';
import { laneOf, type Task } from './task';

/** Opens and closes waits, and notes a landing, by what one event has changed. */
export function withSpans(before: RunState, state: RunState, event: RunEvent): RunState {
  const { at } = event;
  const subject = 'item' in event ? event.item : undefined;
  const ended: Span[] = [];
  const open = state.waits.filter((wait) => {
    const lasts = waitKindOf(state, findTask(state, wait.item), at) === wait.kind;
    if (!lasts) ended.push({ ...wait, endedAt: at });
    return lasts;
  });

  const [earlier, task] = [before, state].map((each) => findTask(each, subject ?? ''));
  if (earlier && task) {
    const span = { item: task.key, slot: laneOf(earlier), startedAt: at };
    const kind = waitKindOf(state, task, at);
    if (kind && !open.some((wait) => wait.item === task.key)) open.push({ ...span, kind });
    if (task.commits.length && task.commits !== earlier.commits) ended.push({ ...span, kind: 'landing', endedAt: at });
  }
  return { ...state, waits: open, spans: ended.length > 0 ? [...state.spans, ...ended] : state.spans };
}

function waitKindOf(state: RunState, task: Task | undefined, at: number): Span['kind'] | undefined {
  if (!task || state.discarded) return undefined;
  if (task.question || waitOf(state, task)) return 'person';
  const delay = state.status === 'running' && delayOf(state, task, at);
  if (!delay) return undefined;
  return delay.isLimit ? 'limit' : 'retry';
}
