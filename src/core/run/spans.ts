// What happens to an item between its sessions, for the timeline.
import { delayOf } from './chain';
import type { RunEvent } from './events';
import { findItem, type Item, laneOf, type RunState, type Span, waitOf } from './state';

/** Opens and closes waits, and notes a landing, by what one event has changed. */
export function withSpans(before: RunState, state: RunState, event: RunEvent): RunState {
  const { at } = event;
  const subject = 'item' in event ? event.item : undefined;
  const ended: Span[] = [];
  const open = state.waits.filter((wait) => {
    const lasts = waitKindOf(state, findItem(state, wait.item), at) === wait.kind;
    if (!lasts) ended.push({ ...wait, endedAt: at });
    return lasts;
  });

  const [earlier, item] = [before, state].map((each) => findItem(each, subject ?? ''));
  if (earlier && item) {
    const span = { item: item.key, slot: laneOf(earlier), startedAt: at };
    const kind = waitKindOf(state, item, at);
    if (kind && !open.some((wait) => wait.item === item.key)) open.push({ ...span, kind });
    if (item.commits.length && item.commits !== earlier.commits) ended.push({ ...span, kind: 'landing', endedAt: at });
  }
  return { ...state, waits: open, spans: ended.length > 0 ? [...state.spans, ...ended] : state.spans };
}

function waitKindOf(state: RunState, item: Item | undefined, at: number): Span['kind'] | undefined {
  if (!item || state.discarded) return undefined;
  if (item.question || waitOf(state, item)) return 'person';
  const delay = state.status === 'running' && delayOf(state, item, at);
  if (!delay) return undefined;
  return delay.isLimit ? 'limit' : 'retry';
}
