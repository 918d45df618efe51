import { type Flow, isGuarded, type Loop, loopOf, stageOf, upstreamOf } from '../flow/flow';
import { findsOwnWork } from '../flow/source';
import { needsBaseline } from './baseline';
import { isOverBudget } from './budget';
import { nextRound } from './classic/rounds';
import { advanceByTracker } from './classic/turns';
import { type Decision, type Room, start, startTurn, waitForRoom } from './decision';
import type { HaltStatus } from './events';
import { firstInQueue, owesDelivery } from './landing';
import {
  type Item,
  inWorktree,
  isSettled,
  itemsInScope,
  lastTurnOf,
  PROJECT_SLOT,
  prerequisitesOf,
  type RunningItem,
  type RunState,
} from './state';
import { awaitsWord } from './unchanged';
import { worksApart } from './work';

const ALONE: Room = { tries: true, landing: true };

/** The one next thing that an active run should do. */
export function decide(flow: Flow, state: RunState, now: number, room: Room = ALONE): Decision {
  const seated = state.items.filter((item) => item.slot !== undefined);
  const deliverer = state.items.find((item) => item.phase === 'deliver' && item.status === 'running' && !item.step);
  if (deliverer) return start(deliverer, { kind: 'deliver' });

  // Longest path first, which also decides who lands next.
  const idle = seated.filter((item) => !item.step).sort((a, b) => b.rank - a.rank);
  const active = idle.filter((item) => item.status === 'running');
  const isBusy = state.items.some((item) => item.step);

  // A landing that was decided may have happened already, so it is always seen through.
  const lander = active.find((item) => item.phase === 'land');
  if (lander) return advance(state, lander, seated, now, room);

  // A worktree is given up as soon as its item stops working, so that the work is safe on its branch.
  const leaver = idle.find(
    (item) => inWorktree(item) && !item.cannotBeShelved && (item.status !== 'running' || state.status === 'stopping'),
  );
  if (leaver) return start(leaver, { kind: 'shelve' });

  if (state.status !== 'running') {
    if (isBusy) return { kind: 'wait' };
    const requested = state.status === 'pausing' ? 'paused' : 'stopped';
    return { kind: 'halt', status: isOver(state) && !owesDelivery(state) ? 'done' : requested };
  }

  const due = firstInQueue(state);
  if (due) {
    if (isBusy) return { kind: 'wait' };
    if (due.status !== 'running') return { kind: 'halt', status: verdict(state) };
    if (due.slot === undefined) return start(due, { kind: 'prepare', slot: freeSlot(state, due, seated) });
    const decision = advance(state, due, [due], now, room);
    return decision.kind === 'wait' && !decision.until ? { kind: 'halt', status: verdict(state) } : decision;
  }

  const open = openLoops(flow, state);
  const decisions = [
    ...active.map((item) => advance(state, item, seated, now, room)),
    ...open.filter(findsOwnWork).flatMap((loop) => advanceByTracker(state, loop, now, room) ?? []),
  ];
  const action = decisions.find((decision) => decision.kind === 'record') ?? seatNext(state, seated, open);
  if (action) return action;

  const times = decisions.flatMap((decision) => (decision.kind === 'wait' && decision.until) || []);
  if (times.length) return { kind: 'wait', until: Math.min(...times) };
  if (isBusy) return { kind: 'wait' };
  if (owesDelivery(state)) return { kind: 'record', fact: { type: 'delivery-chosen', deliver: 'merge' } };
  const round = nextRound(state);
  if (round) return { kind: 'record', fact: round };
  const unchanged = state.items.find(awaitsWord);
  if (unchanged && !state.items.some((item) => item.question))
    return { kind: 'record', fact: { type: 'unchanged-asked', item: unchanged.key } };
  return { kind: 'halt', status: verdict(state) };
}

/** The loops that may work now: those with items left, and nothing left upstream. */
function openLoops(flow: Flow, state: RunState): Loop[] {
  const unfinished = new Set(state.items.filter((item) => !isSettled(item)).map((item) => item.loop));
  return flow.loops.filter(
    ({ key }) =>
      unfinished.has(key) &&
      (state.onlyLoop ?? key) === key &&
      !upstreamOf(flow, key).some((other) => unfinished.has(other)),
  );
}

function advance(state: RunState, item: RunningItem, seated: Item[], now: number, room: Room): Decision {
  const slot = item.slot ?? PROJECT_SLOT;
  const session = state.sessions.length + 1;
  if (item.phase === 'land') return start(item, { kind: 'land', commit: item.merge.head });
  if (!item.ready) return start(item, { kind: 'prepare', slot });
  if (item.phase === 'turn' && needsBaseline(state, item)) {
    // One item takes it for all.
    const isTaken = state.items.some(
      (other) =>
        ['cannot-check', 'sandbox'].includes(other.question?.kind ?? '') ||
        (other.phase === 'turn' && isProving(other)),
    );
    return isTaken ? { kind: 'wait' } : start(item, { kind: 'prove', isBaseline: true });
  }
  if (item.setup && (item.phase === 'turn' || (item.phase === 'commit' && item.hasHooks)))
    return start(item, { kind: 'setup', session, command: item.setup });

  switch (item.phase) {
    case 'turn': {
      const needsSnapshot =
        !item.guardSnapshot && isGuarded(loopOf(state.spec.flow, item.loop), stageOf(state.spec.flow, item));
      return needsSnapshot ? start(item, { kind: 'baseline' }) : startTurn(state, item, now, room);
    }
    case 'check':
    case 'recheck':
      return start(item, { kind: 'prove' });
    case 'commit': {
      const hasHooksToRun = item.hasHooks && item.work?.files !== item.work?.start;
      return start(item, { kind: 'commit', session: hasHooksToRun ? session : undefined });
    }
    case 'guard':
    case 'drop':
    case 'deliver':
      return start(item, { kind: item.phase });
    case 'merge': {
      // Landing is serial, from the merge to the fast-forward.
      const isTaken = seated.some((other) => other !== item && (other.merge || other.step?.kind === 'merge'));
      if (isTaken) return { kind: 'wait' };
      return room.landing ? start(item, { kind: 'merge' }) : waitForRoom(now);
    }
    case 'approve':
      throw new Error(`"${item.title}" is running without its approval`);
  }
}

/** Gives a slot to the ready item with the longest path behind it. */
function seatNext(state: RunState, seated: Item[], open: Loop[]): Decision | undefined {
  const working = seated.filter((item) => item.status === 'running' || item.step);
  const occupant = seated.find((item) => item.slot === PROJECT_SLOT);
  const hasRoom = new Set(
    open
      .filter((loop) => !findsOwnWork(loop))
      .filter((loop) => working.filter((item) => item.loop === loop.key).length < loop.maxAgents)
      .map((loop) => loop.key),
  );
  const isUnseatedAtWork = state.items.some((item) => item.slot === undefined && item.step?.kind === 'turn');
  const isProjectBusy =
    isUnseatedAtWork || (occupant !== undefined && (working.includes(occupant) || occupant.cannotBeShelved));

  let best: Item | undefined;
  for (const item of state.items) {
    if (!hasRoom.has(item.loop) || (best && best.rank >= item.rank) || !wantsSlot(state, item)) continue;
    if (worksApart(state, item) || !isProjectBusy) best = item;
  }
  if (!best) return undefined;

  if (worksApart(state, best)) return start(best, { kind: 'prepare', slot: freeSlot(state, best, seated) });
  return occupant ? start(occupant, { kind: 'shelve' }) : start(best, { kind: 'prepare', slot: PROJECT_SLOT });
}

/** The worktree that it had last, where its agent can go on with the conversation, or else the lowest. */
function freeSlot(state: RunState, item: Item, seated: Item[]): number {
  const isFree = (slot: number): boolean => !seated.some((other) => other.slot === slot);
  const last = item.status === 'running' ? lastTurnOf(state, item)?.slot : undefined;
  if (last && isFree(last)) return last;
  let slot = 1;
  while (!isFree(slot)) slot += 1;
  return slot;
}

function wantsSlot(state: RunState, item: Item): boolean {
  if (item.slot !== undefined || item.phase === 'deliver' || (item.status !== 'todo' && item.status !== 'running'))
    return false;
  if (state.batch && !state.batch.includes(item.key)) return false;
  if (item.phase === 'turn' && isOverBudget(state)) return false;
  return item.status === 'running' || prerequisitesOf(state, item).every(isSettled);
}

function isProving({ step }: Item): boolean {
  return step !== undefined && (step.kind === 'prove' || 'isWithin' in step);
}

function isOver(state: RunState): boolean {
  return state.items.every((item) => isSettled(item) && !awaitsWord(item)) && !nextRound(state);
}

function verdict(state: RunState): HaltStatus {
  if (isOver(state)) return 'done';
  if (state.items.some((item) => item.status === 'waiting' || item.question)) return 'waiting';
  return itemsInScope(state).every(isSettled) ? 'paused' : 'failed';
}
