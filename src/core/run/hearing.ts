// A task is not done until an agent has been given each note that the person sent it.
import { loopOf, stageOf } from '../flow/flow';
import type { Item, RunState } from './state';

export const NOTE_WAITING = 'The person has sent a note';

export function hasUnheardNote({ remarks, remarksHeard }: Item): boolean {
  return remarks.length > remarksHeard;
}

/** Its work is on its way to the person, or has arrived. */
export function isPastHearing({ phase }: Item): boolean {
  return phase === 'land' || phase === 'drop' || phase === 'deliver';
}

/** The stage whose agent is to hear a note before the item goes on, if one is waiting. */
export function hearerOf({ spec: { flow } }: RunState, item: Item): string | undefined {
  const stage = stageOf(flow, item);
  if (!hasUnheardNote(item) || stage.isOpinion) return undefined;
  const visited = loopOf(flow, item.loop).stages.filter(
    (each) => each.agent && !each.isOpinion && item.visits[each.name],
  );
  // A stage that may not change anything could do nothing about it.
  const able = visited.filter((each) => !each.readOnly);
  return (able.includes(stage) ? stage : (able.at(-1) ?? visited.at(-1)))?.name;
}
