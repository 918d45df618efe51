import { costOf } from './agents';
import { allowanceOf, isOverBudget } from './budget';
import { chainFor, conversationFor, nextAgent } from './chain';
import type { Fact, HaltStatus, Step } from './events';
import { lastTryOf, type RunState } from './state';
import type { Task } from './task';

export type Decision =
  | { kind: 'record'; fact: Fact }
  | { kind: 'halt'; status: HaltStatus }
  /** Nothing to do until a step ends, the person acts, or this time comes. */
  | { kind: 'wait'; until?: number };

/** What the other runs leave to this one just now. */
export interface Room {
  tries: boolean;
  landing: boolean;
  /** Its turn at landing may take in one more task. */
  stacking: boolean;
}

/** Another run may give way at any moment, and says nothing when it does. */
export function waitForRoom(now: number): Decision {
  return { kind: 'wait', until: now + 100 };
}

export function start(task: Task, step: Step): Decision {
  return { kind: 'record', fact: { type: 'step-started', item: task.key, step } };
}

/** Starts the task's try, waits until an agent can take it, or asks the person if none ever will. */
export function startTry(state: RunState, task: Task, now: number, room: Room): Decision {
  const last = task.isBeingTakenOver ? lastTryOf(state, task) : undefined;
  if (last?.status === 'interrupted') {
    return start(task, {
      kind: 'turn',
      session: state.jobs.length + 1,
      agent: last.label,
      resume: last.conversation,
      isTakeover: true,
    });
  }
  if (isOverBudget(state)) return { kind: 'wait' };
  const next = nextAgent(state, task, now);
  if (next && next.from > now) return { kind: 'wait', until: next.from };
  if (next) {
    const { agent } = next;
    const isMetered = costOf(agent) === 'metered' || costOf(agent) === 'varies';
    const budgetUsd = isMetered ? allowanceOf(state) : undefined;
    if (isMetered && budgetUsd === undefined) return { kind: 'wait' };
    if (!room.tries) return waitForRoom(now);
    const resume = conversationFor(state, task, agent);
    return start(task, { kind: 'turn', session: state.jobs.length + 1, agent, budgetUsd, resume });
  }
  const message = chainFor(state, task)
    .map((agent) => state.outages[agent]?.message)
    .join('\n');
  return { kind: 'record', fact: { type: 'asked', item: task.key, message } };
}
