// How the journal records what was decided: as the values that the decision gave to the run and to its tasks.
import type { Amendment, Ruling } from './events';
import { type RunState, taskOf } from './state';
import { fieldOf, fromStored, storedNameOf, toStored } from './stored-fields';
import type { Task } from './task';
import { listTasks } from './task-list';

/** All of a run that a decision can change, besides its tasks. */
const DECIDED = [
  'outages',
  'granted',
  'refused',
  'permits',
  'declined',
  'tolerated',
  'excused',
  'round',
  'batch',
  'onlyLoop',
  'changes',
  'deliver',
  'target',
  'isDeferring',
  'isFollowingUp',
  'tip',
  'pulls',
  'verified',
  'version1',
] as const satisfies (keyof RunState)[];

/** What leads from one state to the other, if they differ. */
export function rulingBetween(noted: RunState, judged: RunState): Ruling | undefined {
  if (noted === judged) return undefined;
  const added = judged.tasks
    .slice(noted.tasks.length)
    .map(({ loop, id, title, text, needs }) => ({ loop, id, title, text, needs }));
  const { tasks } = withAdded(noted, added);
  const amended = judged.tasks.flatMap((task, position) => {
    const before = tasks[position];
    const amendment = before && task !== before && amendmentOf(before, task, Object.keys({ ...before, ...task }));
    return amendment ? [[task.key, amendment] as const] : [];
  });
  const run = amendmentOf(noted, judged, DECIDED);
  if (!run && !added.length && !amended.length) return undefined;
  return { run, added: added.length ? added : undefined, items: recordOf(amended) };
}

export function withRuling(before: RunState, { run, added = [], items: amendments = {} }: Ruling): RunState {
  const state = withAdded(before, added);
  const tasks = [...state.tasks];
  for (const [key, amendment] of Object.entries(amendments))
    tasks[state.positions.get(key) ?? -1] = amend<Task>(taskOf(state, key), amendment);
  const amended = amend(state, run ?? {});
  return { ...state, ...Object.fromEntries(DECIDED.map((name) => [name, amended[name]])), tasks };
}

function withAdded(state: RunState, added: NonNullable<Ruling['added']>): RunState {
  return added.reduce((each, { loop, ...spec }) => listTasks(each, loop, [spec], []), state);
}

function amendmentOf(before: object, after: object, names: readonly string[]): Amendment | undefined {
  const set: [string, unknown][] = [];
  const lists: [string, { keep: number; add: unknown[] }][] = [];
  for (const name of names) {
    if (Reflect.get(before, name) === Reflect.get(after, name)) continue;
    const [old, value] = [before, after].map((each) => toStored(name, Reflect.get(each, name)));
    if (old === value) continue;
    if (!Array.isArray(old) || !Array.isArray(value)) {
      set.push([storedNameOf(name), value ?? null]);
      continue;
    }
    let keep = 0;
    while (keep < old.length && old[keep] === value[keep]) keep += 1;
    if (keep < Math.max(old.length, value.length)) lists.push([storedNameOf(name), { keep, add: value.slice(keep) }]);
  }
  return set.length + lists.length ? { set: recordOf(set), lists: recordOf(lists) } : undefined;
}

function amend<T extends object>(target: T, { set = {}, lists = {} }: Amendment): T {
  return {
    ...target,
    ...Object.fromEntries([
      ...Object.entries(set).map(([name, value]) => [fieldOf(name), fromStored(fieldOf(name), value)]),
      ...Object.entries(lists).map(([name, { keep, add }]) => [
        fieldOf(name),
        (Reflect.get(target, fieldOf(name)) as unknown[]).slice(0, keep).concat(add),
      ]),
    ]),
  };
}

function recordOf<T>(entries: (readonly [string, T])[]): Record<string, T> | undefined {
  return entries.length ? Object.fromEntries(entries) : undefined;
}
