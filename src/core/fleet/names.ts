// What an engine and its workers call things on the Temporal server.
import type { AgentKind } from '../run/agents';

export const ACTIVITY = 'step';

/** What a queue is for. */
export type Skill = AgentKind | 'checks';

/** The two sides share no stable format, so each version has queues of its own. */
export function queueOf(version: string, skill: Skill): string {
  return `ralph-studio/${version}/${skill}`;
}

/** The type of failure with which a worker gives back a try whose program it does not have. */
export const LACKING = 'WorkerLacksProgram';

/** A note is the input of an activity that nobody runs. It serves where a step's own input and heartbeats cannot. */
export const NOTES_QUEUE = 'ralph-studio/notes';

/** The note for a step in the stack, with the checks that have passed on what it builds on. */
export function belowOf(activity: string): string {
  return `${activity}.below`;
}

/** The note with what an attempt used, which Temporal has given up on and no longer listens to. */
export function billOf(activity: string, attempt: number): string {
  return `${activity}.bill.${attempt}`;
}
