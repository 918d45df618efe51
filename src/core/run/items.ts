import { type Loop, loopOf } from '../flow/flow';
import { findsOwnWork } from '../flow/source';
import type { ItemSpec } from './events';
import { type Item, isSettled, itemKey, type RunState, slotName } from './state';
import { UNWRITTEN } from './stored-fields';
import { skip } from './transitions';

/** Adds, updates and removes a loop's items. What their marks mean is for `withMarks` to say. */
export function listItems(state: RunState, loop: string, specs: ItemSpec[], removed: string[]): RunState {
  const byKey = new Map(state.items.map((item) => [item.key, item]));
  for (const id of removed) byKey.delete(itemKey(loop, id));

  for (const { mark: _mark, ...spec } of specs) {
    const key = itemKey(loop, spec.id);
    const item: Item = {
      ...(byKey.get(key) ?? newItem(state, loop, spec)),
      file: undefined,
      timeoutMs: undefined,
      ...spec,
    };
    byKey.set(key, item);
  }
  const items = withRanks([...byKey.values()]);
  return { ...state, items, positions: new Map(items.map((item, position) => [item.key, position])) };
}

/** Settles the items that the task file says need no work. */
export function withMarks(state: RunState, loop: string, specs: ItemSpec[]): RunState {
  const marks = new Map(specs.map(({ id, mark }) => [itemKey(loop, id), mark]));
  const items = state.items.map((item): Item => {
    const mark = marks.get(item.key);
    if (!mark || !canBeMarked(item)) return item;
    return mark === 'done' ? { ...item, status: mark, mark, question: undefined } : { ...skip(item), mark };
  });
  return { ...state, items };
}

/** The item as it was before anything was done for it. */
export function restarted(
  state: RunState,
  { id, title, text, needs, file, timeoutMs, loop, rank, origin }: Item,
): Item {
  return { ...newItem(state, loop, { id, title, text, needs, file, timeoutMs }), rank, origin };
}

/** The items of a loop that has no task file: one for each agent if they find their own work, else one for the round. */
export function ownItems(loop: Loop, round: number, text = ''): ItemSpec[] {
  if (findsOwnWork(loop)) {
    return Array.from({ length: loop.maxAgents }, (_, at) => ({
      id: slotName(at + 1),
      title: loop.name,
      text: '',
      needs: [],
    }));
  }
  return [{ id: `round-${round}`, title: round > 1 ? `${loop.name}, round ${round}` : loop.name, text, needs: [] }];
}

export function canBeRemoved(item: Item | undefined): boolean {
  return item?.status === 'todo' && item.slot === undefined && Object.keys(item.visits).length === 0;
}

/** A tick on a running item may be its agent's own, and proves nothing. */
export function canBeMarked(item: Item): boolean {
  return item.status !== 'running' && !item.step && !isSettled(item);
}

function newItem(state: RunState, loop: string, spec: Omit<ItemSpec, 'mark'>): Item {
  return {
    ...UNWRITTEN,
    ...spec,
    key: itemKey(loop, spec.id),
    loop,
    status: 'todo',
    rank: 1,
    stage: loopOf(state.spec.flow, loop).stages[0]?.name ?? '',
    phase: 'turn',
    visits: {},
    forgiven: {},
    attempts: 0,
    answers: [],
    notes: [],
    frozen: {},
    checks: [],
    ready: false,
    accounts: [],
    leftOut: [],
    resolutions: [],
    conflicts: [],
    commits: [],
    changes: [],
  };
}

/** Walks back from the items that nothing needs. Not recursive: a chain can be 10,000 long. */
function withRanks(items: Item[]): Item[] {
  const nodes = new Map(items.map((item) => [item.key, { item, rank: 1, dependants: 0 }]));
  const needsOf = (item: Item): NonNullable<ReturnType<typeof nodes.get>>[] =>
    item.needs.flatMap((id) => nodes.get(itemKey(item.loop, id)) ?? []);

  for (const need of items.flatMap(needsOf)) need.dependants += 1;
  const queue = [...nodes.values()].filter((node) => node.dependants === 0);
  for (const node of queue) {
    for (const need of needsOf(node.item)) {
      need.rank = Math.max(need.rank, node.rank + 1);
      need.dependants -= 1;
      if (need.dependants === 0) queue.push(need);
    }
  }
  return [...nodes.values()].map(({ item, rank }) => (item.rank === rank ? item : { ...item, rank }));
}
