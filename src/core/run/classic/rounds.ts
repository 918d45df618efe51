// A flow of classic loops goes round again while its later loops leave work for an earlier one.
import type { Loop } from '../../flow/flow';
import { findsOwnWork } from '../../flow/source';
import type { Fact, TrackerState } from '../events';
import { restarted } from '../items';
import { type Item, isSettled, type Question, type RunState } from '../state';
import { ask } from '../transitions';

type RoundStart = Extract<Fact, { type: 'round-started' }>;

/** Stands for a tracker that does not say that its loop is complete, whatever else it holds. */
const INCOMPLETE = 'Its tracker is open';

/** All that a loop's files show as still to do. */
function workIn({ complete, openBoxes = [], unlisted = [] }: TrackerState): string[] {
  return [...openBoxes, ...unlisted, ...(complete ? [] : [INCOMPLETE])];
}

/** Notes what the agent's turn has left in its loop's files. */
export function afterTrackerTurn({ trackers }: RunState, item: Item): Item {
  const tracker = trackers[item.loop];
  const foundNoTask = item.trackerDigest === tracker?.digest;
  return { ...item, foundNoTask, workLeft: tracker && workIn(tracker), owesTurn: undefined };
}

/** What a loop is complete in spite of. If the first had no turn, nobody has looked at the items that it does not list. */
export function workPassedOver(state: RunState, loop: string): string[] | undefined {
  const tracker = state.trackers[loop];
  const hasLooked = loop !== state.spec.flow.loops[0]?.key || agentsOf(state, loop).some((item) => item.workLeft);
  return tracker && workIn(hasLooked ? tracker : { ...tracker, unlisted: [] });
}

/** Once every loop is complete: the round that is called for, from the earliest loop that has been left work. */
export function nextRound(state: RunState): RoundStart | undefined {
  const { loops } = state.spec.flow;
  if (!loops.every(findsOwnWork) || !state.items.every(isSettled)) return undefined;
  // To skip a loop is to do without its work.
  if (loops.some(({ key }) => agentsOf(state, key).every((item) => item.status === 'skipped'))) return undefined;
  const undelivered = state.trackers[loops.at(-1)?.key ?? '']?.undelivered ?? [];
  for (const loop of loops.slice(0, -1)) {
    const work = [...new Set([...newWork(state, loop), ...(loop === loops[0] ? undelivered : [])])];
    if (work.length) return { type: 'round-started', loop: loop.key, work };
  }
  return undefined;
}

/** That loop and those after it begin again. Past the limit, or after a round in vain, the person is asked first. */
export function withRound(state: RunState, start: RoundStart): RunState {
  const { loops } = state.spec.flow;
  const again = loops.slice(loops.findIndex(({ key }) => key === start.loop));
  const [asked] = agentsOf(state, start.loop);
  const question = again[0] && doubtAbout(state, again[0], start.work);
  const items = state.items.map((item): Item => {
    if (!again.some(({ key }) => key === item.loop)) return item;
    const fresh: Item = {
      ...restarted(state, item),
      answers: item.answers,
      remarks: item.remarks,
      roundWork: item.loop === start.loop ? start.work : [],
      // Their ticked boxes are those of the last round, and say nothing of this one.
      owesTurn: item.loop === start.loop || item.loop === loops.at(-1)?.key || undefined,
    };
    return item === asked && question ? ask(fresh, question) : fresh;
  });
  return { ...state, round: state.round + 1, items };
}

function doubtAbout(state: RunState, loop: Loop, work: string[]): Question | undefined {
  const output = work.map((each) => `- ${each}`).join('\n');
  const before = agentsOf(state, loop.key)[0]?.roundWork;
  if (newWork(state, loop).length === 0 && before?.join() === work.join())
    return { kind: 'stalled', text: `Round ${state.round} delivered none of these. Start another?`, output };
  if (state.round < state.spec.flow.maxRounds) return undefined;
  return { kind: 'limit', text: `That was round ${state.round}, the limit. Start another for these?`, output };
}

function newWork(state: RunState, { key }: Loop): string[] {
  const [tracker, seen] = [state.trackers[key], agentsOf(state, key).find((item) => item.workLeft)?.workLeft];
  if (!tracker || !seen) return [];
  const known = new Set(seen);
  const work = workIn(tracker).filter((each) => !known.has(each));
  return work.length > 1 ? work.filter((each) => each !== INCOMPLETE) : work;
}

function agentsOf({ items }: RunState, loop: string): Item[] {
  return items.filter((item) => item.loop === loop);
}
