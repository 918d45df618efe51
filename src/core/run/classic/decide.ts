import type { Loop } from '../../flow/flow';
import { type Decision, type Room, startTry } from '../decision';
import { hasUnheardNote } from '../hearing';
import type { RunState } from '../state';
import { PROJECT_SLOT, type Task } from '../task';
import { agentsOf, type TrackerAgent } from './agents';

/** A classic loop's tasks are its agents. Each is started again until the tracker shows that the loop is complete. */
export function advanceByTracker(state: RunState, loop: Loop, now: number, room: Room): Decision | undefined {
  const tracker = state.trackers[loop.key];
  const agents = agentsOf(state, loop.key);
  const working = agents.filter((task) => task.step).length;
  // In a later round, tasks that the tracker has not heard of show that its word is that of the last one.
  const isBehind = (task: TrackerAgent): boolean =>
    Boolean(task.roundWork && !task.workLeft && tracker?.unlisted?.length);
  const owesTry = agents.every((task) => task.owesTry || isBehind(task));
  if ((tracker?.complete && !owesTry) || agents.some((task) => task.status === 'done')) {
    if (working) return undefined;
    const hearer = agents.find((task) => (task.status === 'running' || task.status === 'todo') && hasUnheardNote(task));
    return hearer
      ? startTry(state, hearer, now, room)
      : { kind: 'record', fact: { type: 'loop-completed', loop: loop.key } };
  }
  const isFolderTaken = state.tasks.some((task) => task.slot === PROJECT_SLOT && task.status === 'running');
  if (isFolderTaken || working >= Math.max(1, tracker?.open ?? 0)) return undefined;

  const holds = (task: Task): boolean => tracker?.holders.includes(task.id) ?? false;
  const free = agents.filter((task) => !task.step && (task.status === 'todo' || task.status === 'running'));
  // Where one agent found nothing to claim, the others would find nothing either.
  const isPickedOver = agents.some((task) => !task.step && task.foundNoTask && task.trackerDigest === tracker?.digest);
  // With nobody left to change the task lines, one agent has to go on, unless it would only meet another's trouble.
  const isStalled = working === 0 && agents.some((task) => task.status === 'failed' || task.status === 'waiting');
  const next = free.find(holds) ?? (isStalled || (isPickedOver && working) ? undefined : free[0]);
  return next && startTry(state, next, now, room);
}
