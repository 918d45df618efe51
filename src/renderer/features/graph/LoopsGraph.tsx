import type { Edge } from '@xyflow/react';
import { type ReactNode, useMemo } from 'react';
import type { Flow, Loop } from '../../../core/flow/flow';
import { startsRound } from '../../../core/run/deliveries';
import { STATUSES } from '../../ui/Status';
import { Canvas } from './Canvas';
import type { FlowGraphProps } from './FlowGraph';
import { placeLoops } from './flowLayout';
import { CARD, cardHeight, cardPorts, LoopCard, type LoopCardNode, mostUrgent, rowsOf } from './LoopCard';
import { boxOf } from './Ports';

const NODE_TYPES = { card: LoopCard };
/** Below the cards, for the way back into another round. */
const RETURN_ROOM = 24;

/** A flow of several loops, small enough to be seen whole: a card for each loop, with a line for each stage. */
export function LoopsGraph({ flow, progress, onOpenLoop }: FlowGraphProps): ReactNode {
  const { placed, bounds } = useMemo(() => {
    const height = cardHeight(Math.max(...flow.loops.map((loop) => rowsOf(loop).length)));
    const cards = flow.loops.map((loop) => ({ loop, rect: { x: 0, y: 0, width: CARD.width, height } }));
    return { placed: cards, bounds: placeLoops(cards, 34) };
  }, [flow]);

  const nodes = placed.map(({ loop, rect }): LoopCardNode => {
    const data = {
      loop,
      note: progress?.loopNote(loop),
      rows: rowsOf(loop, progress),
      onOpen: onOpenLoop && loop.taskFile ? () => onOpenLoop(loop) : undefined,
    };
    return { id: loop.key, type: 'card', data, ...boxOf(rect, cardPorts(rect.height)) };
  });
  const edges = flow.loops.flatMap((loop) => linksOf(flow, loop));
  const hasReturn = edges.some((edge) => edge.sourceHandle === 'again');
  const active = nodes.findIndex(({ data }) =>
    data.rows.some(({ status }) => status === 'running' || status === 'waiting'),
  );
  return (
    <Canvas
      aria-label="Flow"
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      nodesFocusable={false}
      zoomOnScroll={progress !== undefined}
      preventScrolling={progress !== undefined}
      bounds={{ ...bounds, height: bounds.height + (hasReturn ? RETURN_ROOM : 0) }}
      focus={placed[active === -1 ? 0 : active]?.rect}
      miniMapClass={({ data }) => STATUSES[mostUrgent(data.rows)?.status ?? 'todo'].tone}
    />
  );
}

export function linksOf(flow: Flow, { key, fedBy, forward, stages }: Loop): Edge[] {
  const receivers = new Set([forward, ...stages.flatMap(({ produces, findings }) => [produces?.loop, findings?.loop])]);
  const reopened = [...receivers].filter((to) => to !== undefined).filter((to) => startsRound(flow, key, to));
  return [
    ...fedBy.map((feeder) => ({
      id: JSON.stringify(['feeds', feeder, key]),
      source: feeder,
      sourceHandle: 'out',
      target: key,
      targetHandle: 'in',
      ariaLabel: `${feeder} feeds ${key}`,
    })),
    ...reopened.map((to) => ({
      id: JSON.stringify(['round', key, to]),
      type: 'smoothstep',
      source: key,
      sourceHandle: 'again',
      target: to,
      targetHandle: 'back',
      className: 'round-edge',
      label: 'another round',
      ariaLabel: `${key} can start another round of ${to}`,
    })),
  ];
}
