import type { Edge } from '@xyflow/react';
import type { FlowOutline } from '../../../../core/builder/draft';
import { type Flow, type Loop, receivesTasks } from '../../../../core/flow/flow';
import { findsOwnWork, runsStages } from '../../../../core/flow/source';
import type { Selection } from '../../../store/selection';
import { agentWords, rulesOf } from '../../graph/LoopCard';
import { linksOf } from '../../graph/LoopsGraph';
import { boxOf } from '../../graph/Ports';
import { type EditableCardNode, editablePorts } from './EditableCard';
import type { Card } from './layout';
import type { Route } from './Routes';

function noteOf(flow: Flow, loop: Loop): string {
  const source = findsOwnWork(loop)
    ? 'Classic'
    : !loop.taskFile
      ? 'Runs once'
      : receivesTasks(flow, loop.key)
        ? 'Each task it gets'
        : 'Each task you add';
  return loop.maxAgents > 1 ? agentWords(loop) : source;
}

function routesOf(loop: Loop): Route[] {
  const stages = runsStages(loop) ? loop.stages : [];
  const positions = new Map(stages.map(({ name }, at) => [name, at]));
  return stages.flatMap(({ onFail, next }, from) => {
    const routes: Route[] = [
      { kind: 'failure', from, to: positions.get(onFail) ?? from },
      { kind: 'jump', from, to: next === stages[from + 1]?.name ? from : (positions.get(next ?? '') ?? from) },
    ];
    return routes.filter(({ to }) => to !== from);
  });
}

function dataOf(flow: Flow, loop: Loop, card: Card): EditableCardNode['data'] {
  const rows = !runsStages(loop)
    ? card.stages.map((name) => ({ name, rules: [] }))
    : loop.stages.map((stage) => ({
        name: stage.name,
        rules: rulesOf(stage),
        routeWords: `If it fails: ${stage.onFail}. Then: ${stage.next ?? 'the end'}.`,
      }));
  return { name: loop.name, note: noteOf(flow, loop), rows, routes: routesOf(loop), isFirst: loop === flow.loops[0] };
}

export function nodesOf({ flow }: FlowOutline, cards: Card[]): EditableCardNode[] {
  return flow.loops.flatMap((loop, at): EditableCardNode[] => {
    const card = cards[at];
    if (!card) return [];
    const box = boxOf(card, editablePorts(card.height, card.stages.length));
    return [{ id: card.key, type: 'card', data: dataOf(flow, loop, card), ...box }];
  });
}

export function edgesOf({ flow, loops }: FlowOutline, { from, loop }: Selection): Edge[] {
  return flow.loops
    .flatMap((each) => linksOf(flow, each))
    .filter(({ target }) => target in loops)
    .map((edge) => (edge.source === from && edge.target === loop ? { ...edge, selected: true } : edge));
}
