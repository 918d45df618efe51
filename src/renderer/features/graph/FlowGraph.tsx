import { type Edge, MarkerType, type Rect } from '@xyflow/react';
import { type ReactNode, useMemo } from 'react';
import type { Flow, Loop } from '../../../core/flow/flow';
import { STATUSES } from '../../ui/Status';
import { Canvas } from './Canvas';
import { FailureEdge } from './FailureEdge';
import { layOutFlow, type PlacedLoop } from './flowLayout';
import { JumpEdge } from './JumpEdge';
import { framePorts, type LoopFlowNode, LoopNode } from './LoopNode';
import { boxOf } from './Ports';
import { type StageFlowNode, StageNode, stagePorts } from './StageNode';
import { describeStep, type FlowProgress, stageTitle } from './steps';
import './FlowGraph.css';

const NODE_TYPES = { loop: LoopNode, stage: StageNode };
const EDGE_TYPES = { failure: FailureEdge, jump: JumpEdge };

type FlowNode = LoopFlowNode | StageFlowNode;

export interface FlowGraphProps {
  flow: Flow;
  progress?: FlowProgress;
  /** Offered on each loop that has a task file. */
  onOpenLoop?: (loop: Loop) => void;
}

export function FlowGraph({ flow, progress, onOpenLoop }: FlowGraphProps): ReactNode {
  const { loops, bounds } = useMemo(() => layOutFlow(flow), [flow]);
  const nodes = loops.flatMap((placed) => nodesOf(placed, progress, onOpenLoop));
  const edges = flow.loops.flatMap((loop) => edgesOf(loop, progress));
  return (
    <Canvas
      aria-label="Flow"
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      nodesFocusable={false}
      bounds={bounds}
      focus={activeRect(loops, progress)}
      miniMapClass={miniMapClass}
    />
  );
}

function idOf(loop: string, stage?: string): string {
  return JSON.stringify([loop, stage]);
}

function nodesOf({ loop, rect, stages }: PlacedLoop, progress?: FlowProgress, open?: (loop: Loop) => void): FlowNode[] {
  const onOpen = open && loop.taskFile ? () => open(loop) : undefined;
  const data = { name: loop.name, note: progress?.loopNote(loop) ?? loop.taskFile ?? '', onOpen };
  return [
    { id: idOf(loop.key), type: 'loop', data, ...boxOf(rect, framePorts(rect)) },
    ...stages.map(
      ({ stage, steps, rect: inner }): StageFlowNode => ({
        id: idOf(loop.key, stage.name),
        type: 'stage',
        parentId: idOf(loop.key),
        data: {
          caption: stages.length > 1 ? stageTitle(stage) : undefined,
          steps: steps.map((kind) => ({ kind, note: describeStep(stage, kind), ...progress?.step(loop, stage, kind) })),
        },
        ...boxOf(inner, stagePorts(steps, inner.width)),
      }),
    ),
  ];
}

function edgesOf(loop: Loop, progress?: FlowProgress): Edge[] {
  const edges = loop.fedBy.map(
    (feeder): Edge => ({
      id: `feeds${idOf(feeder, loop.key)}`,
      source: idOf(feeder),
      target: idOf(loop.key),
      ariaLabel: `${feeder} feeds ${loop.key}`,
    }),
  );
  for (const [position, stage] of loop.stages.entries()) {
    const source = idOf(loop.key, stage.name);
    if (stage.next) {
      const way =
        loop.stages[position + 1]?.name === stage.next
          ? { sourceHandle: 'out', targetHandle: 'in' }
          : { type: 'jump', sourceHandle: 'leap', targetHandle: 'arrive' };
      const ends = { source, target: idOf(loop.key, stage.next), ...way };
      edges.push({ id: `next${source}`, ariaLabel: `After ${stage.name}, ${stage.next}`, ...ends });
    }
    const returns = progress?.returns(loop, stage) ?? 0;
    if (stage.check || stage.approve || stage.onFail !== stage.name || returns > 0) {
      edges.push({
        id: `fail${source}`,
        type: 'failure',
        source,
        sourceHandle: 'fail',
        target: idOf(loop.key, stage.onFail),
        targetHandle: 'back',
        data: { returns },
        ariaLabel: `If ${stage.name} fails, back to ${stage.onFail}`,
        markerEnd: {
          type: MarkerType.ArrowClosed,
          width: 14,
          height: 14,
          color: returns ? 'var(--bad)' : 'var(--line)',
        },
      });
    }
  }
  return edges;
}

/** The stage that is at work or in trouble, or else the last one that was reached. */
function activeRect(loops: PlacedLoop[], progress?: FlowProgress): Rect | undefined {
  const places = loops.flatMap(({ loop, rect, stages }) =>
    stages.map(({ stage, steps, rect: inner }) => ({
      rect: { ...inner, x: rect.x + inner.x, y: rect.y + inner.y },
      statuses: steps.map((kind) => progress?.step(loop, stage, kind).status ?? 'todo'),
    })),
  );
  const active = places.find(({ statuses }) => statuses.some((status) => status === 'running' || status === 'waiting'));
  return (active ?? places.findLast(({ statuses }) => statuses.some((status) => status !== 'todo')) ?? places[0])?.rect;
}

function miniMapClass(node: FlowNode): string {
  if (node.type === 'loop') return 'frame';
  const tones = node.data.steps.map(({ status }) => STATUSES[status ?? 'todo'].tone);
  return (['info', 'attention', 'bad', 'fair', 'good'] as const).find((tone) => tones.includes(tone)) ?? '';
}
