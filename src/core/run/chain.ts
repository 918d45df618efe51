import { type Flow, loopOf, stageOf } from '../flow/flow';
import { parseAgent } from './agents';
import { NOTE_WAITING } from './hearing';
import type { RunSettings } from './spec';
import { lastTryOf, type RunState } from './state';
import { type Task, tryNumberOf } from './task';

export function chainOf({ roles, agents }: Pick<RunSettings, 'roles' | 'agents'>, role: string | undefined): string[] {
  const chain = role !== undefined && Object.hasOwn(roles, role) ? roles[role] : undefined;
  return chain?.length ? chain : agents;
}

export function chainFor(state: RunState, task: Task): string[] {
  return chainOf(state.settings, stageOf(state.spec.flow, task).role);
}

/** The role of each stage that has an agent. Undefined stands for those that name none. */
export function rolesOf(flow: Flow): (string | undefined)[] {
  const stages = flow.loops.flatMap((loop) => loop.stages).filter((stage) => stage.agent);
  return [...new Set(stages.map((stage) => stage.role))];
}

export function chainsOf(flow: Flow, settings: RunSettings): string[][] {
  return [...new Set(rolesOf(flow).map((role) => chainOf(settings, role)))];
}

/** A loop's model is meant for the first agent of the chain. Those that stand in for it would not know the name. */
export function modelFor(state: RunState, task: Task, agent: string): string | undefined {
  const isFirst = chainFor(state, task)[0] === agent;
  return (isFirst ? loopOf(state.spec.flow, task.loop).model : undefined) ?? parseAgent(agent).model;
}

/**
 * Who takes the task's next try, and from when. Each failed attempt moves one place down the chain.
 * Undefined when every agent needs the person.
 */
export function nextAgent(state: RunState, task: Task, now: number): { agent: string; from: number } | undefined {
  const usable = chainFor(state, task).flatMap((agent) => {
    const outage = state.outages[agent];
    if (outage && outage.until === undefined) return [];
    return [{ agent, from: Math.max(now, task.notBefore ?? 0, outage?.until ?? 0) }];
  });
  const earliest = Math.min(...usable.map((each) => each.from));
  const ready = usable.filter((each) => each.from === earliest);
  return ready[task.retries % ready.length];
}

/** What a task's try is being held back for: the first limit to be lifted, or the pause before a retry. */
export function delayOf(
  state: RunState,
  task: Task,
  now: number,
): { agent: string; until: number; isLimit: boolean } | undefined {
  const next =
    task.status === 'running' && !task.step && task.phase === 'turn' ? nextAgent(state, task, now) : undefined;
  if (!next || next.from <= now) return undefined;
  return { agent: next.agent, until: next.from, isLimit: state.outages[next.agent]?.until === next.from };
}

/**
 * The conversation that this try goes on with: one that the person has handed back or been asked about, or the last
 * try's if the stage wants that. After a failed attempt it starts afresh.
 */
export function conversationFor(state: RunState, task: Task, agent: string): string | undefined {
  const { resume } = stageOf(state.spec.flow, task);
  const last = lastTryOf(state, task);
  // What was said before a task was reopened is about work that is gone.
  const isAnew = task.review === 'reopened' && tryNumberOf(task) === 1;
  const isWanted = (resume && !isAnew) || last?.failure?.kind === 'denied' || task.evidence?.reason === NOTE_WAITING;
  const goesOn = last?.isTakeover || (isWanted && task.retries === 0 && last?.stage === task.stage);
  if (!goesOn || (last?.id ?? 0) < (state.firstJob ?? 0)) return undefined;
  // Agents file their conversations by folder.
  return last?.label === agent && last.slot === task.slot ? last.conversation : undefined;
}
