import type { Loop } from '../../flow/flow';
import { type Decision, type Room, startTurn } from '../decision';
import { hasUnheardNote } from '../hearing';
import { type Item, PROJECT_SLOT, type RunState } from '../state';

/** A classic loop's items are its agents. Each is started again until the tracker shows that the loop is complete. */
export function advanceByTracker(state: RunState, loop: Loop, now: number, room: Room): Decision | undefined {
  const tracker = state.trackers[loop.key];
  const agents = state.items.filter((item) => item.loop === loop.key);
  const working = agents.filter((item) => item.step).length;
  // In a later round, items that the tracker has not heard of show that its word is that of the last one.
  const isBehind = (item: Item): boolean => Boolean(item.roundWork && !item.workLeft && tracker?.unlisted?.length);
  const owesTurn = agents.every((item) => item.owesTurn || isBehind(item));
  if ((tracker?.complete && !owesTurn) || agents.some((item) => item.status === 'done')) {
    if (working) return undefined;
    const hearer = agents.find((item) => (item.status === 'running' || item.status === 'todo') && hasUnheardNote(item));
    return hearer
      ? startTurn(state, hearer, now, room)
      : { kind: 'record', fact: { type: 'loop-completed', loop: loop.key } };
  }
  const isFolderTaken = state.items.some((item) => item.slot === PROJECT_SLOT && item.status === 'running');
  if (isFolderTaken || working >= Math.max(1, tracker?.open ?? 0)) return undefined;

  const holds = (item: Item): boolean => tracker?.holders.includes(item.id) ?? false;
  const free = agents.filter((item) => !item.step && (item.status === 'todo' || item.status === 'running'));
  // Where one agent found nothing to claim, the others would find nothing either.
  const isPickedOver = agents.some((item) => !item.step && item.foundNoTask && item.trackerDigest === tracker?.digest);
  // With nobody left to change the task lines, one agent has to go on, unless it would only meet another's trouble.
  const isStalled = working === 0 && agents.some((item) => item.status === 'failed' || item.status === 'waiting');
  const next = free.find(holds) ?? (isStalled || (isPickedOver && working) ? undefined : free[0]);
  return next && startTurn(state, next, now, room);
}
