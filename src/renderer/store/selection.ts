import type { FlowOutline, Place } from '../../core/builder/draft';

/** What is chosen in the builder: the flow itself, a loop, a stage or, with `from`, the link that leads to a loop. */
export interface Selection extends Place {
  from?: string;
}

/** A loop's stages as they are written. A classic loop's differ from those that the engine runs. */
export function stageNames(outline: FlowOutline, loop: string): string[] {
  return outline.loops[loop]?.stages.map(({ name }) => String(name)) ?? [];
}

/** From 0, or -1 where the selection names none. */
export function positionOf(outline: FlowOutline, { loop, stage }: Place): { loop: number; stage: number } {
  return {
    loop: outline.flow.loops.findIndex(({ key }) => key === loop),
    stage: loop === undefined || stage === undefined ? -1 : stageNames(outline, loop).indexOf(stage),
  };
}

/** What is renamed stays selected, and what is deleted gives way to whatever takes its place. */
export function followSelection(selection: Selection, before: FlowOutline, after: FlowOutline): Selection {
  if (selection.loop === undefined) return selection;
  const at = positionOf(before, selection);
  const { loops } = after.flow;
  const loop = loops.find(({ key }) => key === selection.loop) ?? loops[at.loop] ?? loops.at(-1);
  if (!loop) return {};
  if (selection.from !== undefined && loop.key in before.loops && selection.from in after.loops) return selection;
  const names = selection.stage === undefined ? [] : stageNames(after, loop.key);
  const stage = names.find((name) => name === selection.stage) ?? names[at.stage] ?? names.at(-1);
  return loop.key === selection.loop && stage === selection.stage && !selection.from
    ? selection
    : { loop: loop.key, stage };
}

/** The loop that `after` has gained or, failing that, the stage. */
export function addedPlace(before: FlowOutline, after: FlowOutline): Place | undefined {
  const keys = after.flow.loops.map(({ key }) => key);
  const loop = keys.find((key) => !(key in before.loops));
  if (loop !== undefined) return { loop };
  return keys.flatMap((key) => {
    const known = new Set(stageNames(before, key));
    return stageNames(after, key).flatMap((stage) => (known.has(stage) ? [] : { loop: key, stage }));
  })[0];
}
