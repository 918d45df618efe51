// The keys by which one loop hands tasks to another: `forward`, and a stage's `produces` and `findings`.
import { isMapping } from '../formats/mappings';
import { setKey } from '../formats/yaml-edit';
import type { Values } from './draft';
import { firstFolder } from './folders';
import { mappingOf, stagesOf, stageValues, textOf } from './values';
import { setStageKey, type Workpiece } from './workpiece';

export const FIRST_QUESTION = 'What should be done?';

export interface Handover {
  field: 'forward' | 'produces' | 'findings';
  to: string;
  /** Without a key, nothing is handed over any more. */
  point(key?: string): void;
}

export function handoversOf(loop: Values): Handover[] {
  const forward = textOf(loop.forward);
  const own: Handover[] = forward
    ? [{ field: 'forward', to: forward, point: (key) => setKey(loop, 'forward', key) }]
    : [];
  const ofStages = stagesOf(loop).flatMap((entry) =>
    (['produces', 'findings'] as const).flatMap((field) => {
      const stage = stageValues(entry);
      const value = stage[field];
      const to = textOf(isMapping(value) ? value.loop : value);
      // A review without a loop for its findings is still a review.
      const point = (key?: string): void => {
        if (isMapping(value) && (key || field === 'findings')) setKey(value, 'loop', key);
        else setKey(stage, field, key ?? (field === 'findings' || undefined));
      };
      return to ? { field, to, point } : [];
    }),
  );
  return [...own, ...ofStages];
}

/**
 * Lets tasks flow from one loop to another, by the first way that is free: a stage that makes tasks and has nowhere to
 * put them, the finished task itself, or new tasks from the last stage that has an agent. A classic loop has no way.
 */
export function handOver(work: Workpiece, from: string, to: string, isBack: boolean): void {
  const [source, target] = [work.loop(from), work.loop(to)];
  if (!source.items || !target.items) return;
  const stages = stagesOf(source);
  const waiting = stages.findIndex((stage) => {
    const { produces } = stageValues(stage);
    return produces && typeof produces !== 'string' && !mappingOf(produces).loop && !mappingOf(produces).file;
  });
  const free = stages.findLastIndex((stage) => stageValues(stage).agent !== false && !stageValues(stage).produces);
  const handovers = handoversOf(source);
  if (!handovers.some((each) => each.to === to)) {
    if (waiting >= 0) {
      const { produces } = stageValues(stages[waiting]);
      setStageKey(stages, waiting, 'produces', isMapping(produces) ? { loop: to, ...produces } : to);
    } else if (!isBack && !source.forward) work.set(source, 'forward', to);
    // What goes back has to be able to run dry, or the rounds would never end.
    else if (free >= 0) setStageKey(stages, free, 'produces', isBack ? { loop: to, min: 0 } : to);
    else return;
  }
  giveTaskFile(work, to);
  if (isBack || target.input !== FIRST_QUESTION) return;
  delete target.input;
  const isFed = work.loops.some(([, loop]) => handoversOf(loop).some((each) => each.to === from));
  if (!isFed && !source.input) work.set(source, 'input', FIRST_QUESTION);
}

/** Only a loop with a task file can be handed tasks. */
export function giveTaskFile(work: Workpiece, key: string): void {
  const loop = work.loop(key);
  if (!loop.items || loop.items === 'once') work.set(loop, 'items', `${firstFolder(loop.prompt) ?? key}/items.md`);
}
