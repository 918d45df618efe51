import { type Flow, isGuarded, type Loop, loopOf, stageOf, upstreamOf } from '../flow/flow';
import { findsOwnWork } from '../flow/source';
import { needsBaseline } from './baseline';
import { isOverBudget } from './budget';
import { advanceByTracker } from './classic/decide';
import { nextRound } from './classic/rounds';
import { type Decision, type Room, start, startTry, waitForRoom } from './decision';
import type { HaltStatus } from './events';
import { dueAgain, owesDelivery } from './landing';
import { heldBack, isTended } from './pulls/tending';
import { isOverdue } from './stack/drafts';
import { inTheirTurn, mergeStepFor } from './stack/line';
import { lastTryOf, prerequisitesOf, type RunState, tasksInScope } from './state';
import { inWorktree, isSettled, PROJECT_SLOT, type RunningTask, type Task } from './task';
import { awaitsWord } from './unchanged';
import { worksApart } from './work';

const ALONE: Room = { tries: true, landing: true, stacking: true };

/** The one next thing that an active run should do. */
export function decide(flow: Flow, state: RunState, now: number, room: Room = ALONE): Decision {
  const seated = state.tasks.filter((task) => task.slot !== undefined);
  const deliverer = state.tasks.find((task) => task.phase === 'deliver' && task.status === 'running' && !task.step);
  if (deliverer) return start(deliverer, { kind: 'deliver' });

  // Longest path first, which also decides who lands next.
  const idle = seated.filter((task) => !task.step).sort((a, b) => b.rank - a.rank);
  const isHeld = heldBack(state);
  const active = idle
    .filter((task) => task.status === 'running')
    .filter((task) => task.phase === 'land' || !isHeld(task));
  const isBusy = state.tasks.some((task) => task.step);

  // A landing that was decided may have happened already, so it is always seen through.
  const lander = active.find((task) => task.phase === 'land');
  if (lander) return advance(state, lander, seated, now, room);

  // A worktree is given up as soon as its task stops working, so that the work is safe on its branch.
  const leaver = idle.find(
    (task) => inWorktree(task) && !task.cannotBeShelved && (task.status !== 'running' || state.status === 'stopping'),
  );
  if (leaver) return start(leaver, { kind: 'shelve' });

  if (state.status !== 'running') {
    if (isBusy) return { kind: 'wait' };
    const requested = state.status === 'pausing' ? 'paused' : 'stopped';
    return { kind: 'halt', status: isOver(state) && !owesDelivery(state) ? 'done' : requested };
  }

  const overdue = seated.find((task) => isOverdue(state, task, now));
  if (overdue) return { kind: 'record', fact: { type: 'draft-overdue', item: overdue.key } };

  const due = inTheirTurn(dueAgain(state));
  if (due[0]) return landAgain(state, due.slice(0, loopOf(flow, due[0].loop).maxAgents), seated, now, room);

  const open = openLoops(flow, state);
  // One that is held back must not keep its place, or its turn to land, from the task that it waits for.
  const contending = seated.filter((task) => task.step || !isHeld(task));
  const decisions = [
    ...active.map((task) => advance(state, task, contending, now, room)),
    ...open.filter(findsOwnWork).flatMap((loop) => advanceByTracker(state, loop, now, room) ?? []),
  ];
  const action = decisions.find((decision) => decision.kind === 'record') ?? seatNext(state, seated, open, isHeld);
  if (action) return action;

  const times = decisions.flatMap((decision) => (decision.kind === 'wait' && decision.until) || []);
  if (times.length) return { kind: 'wait', until: Math.min(...times) };
  if (isBusy) return { kind: 'wait' };
  if (owesDelivery(state)) return { kind: 'record', fact: { type: 'delivery-chosen', deliver: 'merge' } };
  const round = nextRound(state);
  if (round) return { kind: 'record', fact: round };
  const unchanged = state.tasks.find(awaitsWord);
  if (unchanged && !state.tasks.some((task) => task.question))
    return { kind: 'record', fact: { type: 'unchanged-asked', item: unchanged.key } };
  return { kind: 'halt', status: verdict(state) };
}

function landAgain(state: RunState, due: Task[], seated: Task[], now: number, room: Room): Decision {
  if (state.tasks.some((task) => task.step && !due.includes(task))) return { kind: 'wait' };
  const decisions = due.flatMap((task) => {
    if (task.step || task.status !== 'running') return [];
    if (task.slot === undefined) return start(task, { kind: 'prepare', slot: freeSlot(state, task, seated) });
    return advance(state, task, due, now, room);
  });
  const next =
    decisions.find((each) => each.kind === 'record') ?? decisions.find((each) => each.kind === 'wait' && each.until);
  return next ?? (due.some((task) => task.step) ? { kind: 'wait' } : { kind: 'halt', status: verdict(state) });
}

/** The loops that may work now: those with tasks left, and nothing left upstream. */
function openLoops(flow: Flow, state: RunState): Loop[] {
  const unfinished = new Set(
    state.tasks.filter((task) => !isSettled(task) && !isTended(task)).map((task) => task.loop),
  );
  return flow.loops.filter(
    ({ key }) =>
      unfinished.has(key) &&
      (state.onlyLoop ?? key) === key &&
      !upstreamOf(flow, key).some((other) => unfinished.has(other)),
  );
}

function advance(state: RunState, task: RunningTask, seated: Task[], now: number, room: Room): Decision {
  const slot = task.slot ?? PROJECT_SLOT;
  const session = state.jobs.length + 1;
  if (task.phase === 'land') return start(task, { kind: 'land', commit: task.merge.head });
  if (!task.ready) return start(task, { kind: 'prepare', slot });
  if (task.phase === 'turn' && needsBaseline(state, task)) {
    // One task takes it for all.
    const isTaken = state.tasks.some(
      (other) =>
        ['cannot-check', 'sandbox'].includes(other.question?.kind ?? '') ||
        (other.phase === 'turn' && isProving(other)),
    );
    return isTaken ? { kind: 'wait' } : start(task, { kind: 'prove', isBaseline: true });
  }
  if (task.setup && (task.phase === 'turn' || (task.phase === 'commit' && task.hasHooks)))
    return start(task, { kind: 'setup', session, command: task.setup });

  switch (task.phase) {
    case 'turn': {
      const loop = loopOf(state.spec.flow, task.loop);
      // One that was answered before it gave up its worktree may find that another has taken its place.
      const atWork = seated.filter((other) => other.loop === loop.key && other.step?.kind === 'turn');
      if (atWork.length >= loop.maxAgents) return { kind: 'wait' };
      const needsSnapshot = !task.guardSnapshot && isGuarded(loop, stageOf(state.spec.flow, task));
      return needsSnapshot ? start(task, { kind: 'baseline' }) : startTry(state, task, now, room);
    }
    case 'check':
    case 'recheck':
      return start(task, { kind: 'prove' });
    case 'commit': {
      const hasHooksToRun = task.hasHooks && task.work?.files !== task.work?.start;
      return start(task, { kind: 'commit', session: hasHooksToRun ? session : undefined });
    }
    case 'guard':
    case 'drop':
    case 'deliver':
      return start(task, { kind: task.phase });
    case 'merge': {
      const step = mergeStepFor(state, task, seated);
      if (!step) return { kind: 'wait' };
      return room.landing && (room.stacking || !step.on) ? start(task, step) : waitForRoom(now);
    }
    case 'approve':
      throw new Error(`"${task.title}" is running without its approval`);
  }
}

/** Gives a slot to the ready task with the longest path behind it. */
function seatNext(
  state: RunState,
  seated: Task[],
  open: Loop[],
  isHeld: (task: Task) => boolean,
): Decision | undefined {
  const working = seated.filter((task) => (task.status === 'running' && !isHeld(task)) || task.step);
  const occupant = seated.find((task) => task.slot === PROJECT_SLOT);
  const isOpen = new Set(open.map((loop) => loop.key));
  const hasRoom = new Set(
    state.spec.flow.loops
      .filter((loop) => !findsOwnWork(loop))
      .filter((loop) => working.filter((task) => task.loop === loop.key).length < loop.maxAgents)
      .map((loop) => loop.key),
  );
  const isUnseatedAtWork = state.tasks.some((task) => task.slot === undefined && task.step?.kind === 'turn');
  const isProjectBusy =
    isUnseatedAtWork || (occupant !== undefined && (working.includes(occupant) || occupant.cannotBeShelved));

  let best: Task | undefined;
  for (const task of state.tasks) {
    if (!hasRoom.has(task.loop) || (best && best.rank >= task.rank) || !wantsSlot(state, task)) continue;
    if (isHeld(task) || !(isOpen.has(task.loop) || isTended(task))) continue;
    if (worksApart(state, task) || !isProjectBusy) best = task;
  }
  if (!best) return undefined;

  if (worksApart(state, best)) return start(best, { kind: 'prepare', slot: freeSlot(state, best, seated) });
  return occupant ? start(occupant, { kind: 'shelve' }) : start(best, { kind: 'prepare', slot: PROJECT_SLOT });
}

/** The worktree that it had last, where its agent can go on with the conversation, or else the lowest. */
function freeSlot(state: RunState, task: Task, seated: Task[]): number {
  const isFree = (slot: number): boolean => !seated.some((other) => other.slot === slot);
  const last = task.status === 'running' ? lastTryOf(state, task)?.slot : undefined;
  if (last && isFree(last)) return last;
  let slot = 1;
  while (!isFree(slot)) slot += 1;
  return slot;
}

function wantsSlot(state: RunState, task: Task): boolean {
  if (task.slot !== undefined || task.phase === 'deliver' || (task.status !== 'todo' && task.status !== 'running'))
    return false;
  if (state.batch && !state.batch.includes(task.key) && !isTended(task)) return false;
  if (task.phase === 'turn' && isOverBudget(state)) return false;
  return task.status === 'running' || prerequisitesOf(state, task).every(isSettled);
}

function isProving({ step }: Task): boolean {
  return step !== undefined && (step.kind === 'prove' || 'isWithin' in step);
}

function isOver(state: RunState): boolean {
  return state.tasks.every((task) => isSettled(task) && !awaitsWord(task)) && !nextRound(state);
}

function verdict(state: RunState): HaltStatus {
  if (isOver(state)) return 'done';
  if (state.tasks.some((task) => task.status === 'waiting' || task.question)) return 'waiting';
  return tasksInScope(state).every(isSettled) ? 'paused' : 'failed';
}
