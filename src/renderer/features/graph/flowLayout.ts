import { Graph, layout } from '@dagrejs/dagre';
import type { Rect } from '@xyflow/react';
import type { Flow, Loop, Stage } from '../../../core/flow/flow';
import { type StepKind, stepsOf } from './steps';

export const STEP = { width: 164, height: 52, gap: 32 };
const STAGE_GAP = 48;
/** The frame leaves room for its heading above, and for the failure routes below. */
const FRAME = { side: 16, top: 38, bottom: 42, caption: 18 };

interface PlacedStage {
  stage: Stage;
  steps: StepKind[];
  /** Relative to its loop. */
  rect: Rect;
}

export interface PlacedLoop {
  loop: Loop;
  rect: Rect;
  stages: PlacedStage[];
}

/** Stages go in a row within their loop, and loops go left to right by what feeds what. */
export function layOutFlow(flow: Flow): { loops: PlacedLoop[]; bounds: Rect } {
  const loops = flow.loops.map(placeStages);
  return { loops, bounds: placeLoops(loops, 56) };
}

/** Moves each loop's `rect` to its place, and gives what they cover together. */
export function placeLoops(loops: { loop: Loop; rect: Rect }[], gap: number): Rect {
  const graph = new Graph().setGraph({ rankdir: 'LR', ranksep: gap, nodesep: 24 }).setDefaultEdgeLabel(() => ({}));
  for (const { loop, rect } of loops) graph.setNode(`loop:${loop.key}`, { ...rect });
  for (const { loop } of loops) for (const feeder of loop.fedBy) graph.setEdge(`loop:${feeder}`, `loop:${loop.key}`);
  layout(graph);

  const bounds = { x: 0, y: 0, width: 0, height: 0 };
  for (const { loop, rect } of loops) {
    const centre = graph.node(`loop:${loop.key}`);
    rect.x = centre.x - rect.width / 2;
    rect.y = centre.y - rect.height / 2;
    bounds.width = Math.max(bounds.width, rect.x + rect.width);
    bounds.height = Math.max(bounds.height, rect.y + rect.height);
  }
  return bounds;
}

function placeStages(loop: Loop): PlacedLoop {
  const y = FRAME.top + (loop.stages.length > 1 ? FRAME.caption : 0);
  let x = FRAME.side;
  const stages = loop.stages.map((stage): PlacedStage => {
    const steps = stepsOf(loop, stage);
    const rect = { x, y, width: steps.length * (STEP.width + STEP.gap) - STEP.gap, height: STEP.height };
    x += rect.width + STAGE_GAP;
    return { stage, steps, rect };
  });
  const rect = { x: 0, y: 0, width: x - STAGE_GAP + FRAME.side, height: y + STEP.height + FRAME.bottom };
  return { loop, stages, rect };
}
