// A task is not done until an agent has been given each note that the person sent it.
import { loopOf, stageOf } from '../flow/flow';
import type { RunState } from './state';
import type { Task } from './task';

export const NOTE_WAITING = 'The person has sent a note';

export function hasUnheardNote({ remarks, remarksHeard }: Task): boolean {
  return remarks.length > remarksHeard;
}

/** Its work is on its way to the person, or has arrived. */
export function isPastHearing({ phase }: Task): boolean {
  return phase === 'land' || phase === 'drop' || phase === 'deliver';
}

/** The stage whose agent is to hear a note before the task goes on, if one is waiting. */
export function hearerOf({ spec: { flow } }: RunState, task: Task): string | undefined {
  const stage = stageOf(flow, task);
  if (!hasUnheardNote(task) || stage.isOpinion) return undefined;
  const tried = loopOf(flow, task.loop).stages.filter((each) => each.agent && !each.isOpinion && task.tries[each.name]);
  // A stage that may not change anything could do nothing about it.
  const able = tried.filter((each) => !each.readOnly);
  return (able.includes(stage) ? stage : (able.at(-1) ?? tried.at(-1)))?.name;
}
