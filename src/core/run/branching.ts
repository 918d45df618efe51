import { findsOwnWork } from '../flow/source';
import type { Fact } from './events';
import { restarted } from './items';
import { type Item, isSettled, type RunState, type Session } from './state';

type Branching = Extract<Fact, { type: 'run-branched' }>;

/** Why a run cannot be branched from before this session, if it cannot. */
export function branchRefusal(
  { spec, deliver, items, positions }: RunState,
  session: Session | undefined,
): string | undefined {
  if (session?.kind !== 'turn') return "A run can be branched only where an agent's turn begins.";
  const loop = items[positions.get(session.item) ?? -1]?.loop;
  const isTrackerAhead = spec.flow.loops
    .filter(findsOwnWork)
    .some(({ key }) => key === loop || items.some((item) => item.loop === key && !isSettled(item)));
  if (isTrackerAhead) return 'A classic loop works from its tracker in the project folder, so it cannot be branched.';
  return deliver === 'in-place'
    ? 'This run worked in the project folder, so its files as they were are not kept.'
    : undefined;
}

/** The run goes on by itself from here, on its own branch. One item keeps its work so far. Any other that was unfinished starts over. */
export function branch(state: RunState, { item: key, work, prompt }: Branching): RunState {
  const moved = (item: Item): Item => ({
    ...item,
    slot: undefined,
    ready: false,
    guardSnapshot: undefined,
    attempts: 0,
    notBefore: undefined,
    branch: undefined,
    unsaved: undefined,
    work,
    prompt,
  });
  return {
    ...state,
    items: state.items.map((item) =>
      item.key === key ? moved(item) : isSettled(item) || item.phase === 'deliver' ? item : restarted(state, item),
    ),
    deliver: 'branch',
    isDeferring: undefined,
    tip: undefined,
    version1: undefined,
    outages: {},
    changes: [],
    batch: undefined,
    onlyLoop: undefined,
  };
}
