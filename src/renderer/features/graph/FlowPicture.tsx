import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Flow, Loop, Stage } from '../../../core/flow/flow';
import { rulesOf } from './LoopCard';
import { STEP_LOOKS, stepsOf } from './steps';
import './FlowPicture.css';

const TILE = 40;
const STRIDE = 84;
const HEIGHT = 128;
const TOP = 48;
const TITLE_LENGTH = 15;
/** More would be too small to read. */
const MOST_STEPS = 5;

interface Tile {
  title: string;
  icon: LucideIcon;
  isParallel: boolean;
  /** How many tiles back a failure leads. */
  back: number;
}

function stepTiles(loop: Loop): Tile[] {
  const steps = loop.stages.flatMap((stage) => stepsOf(loop, stage).map((kind) => ({ stage, kind })));
  return steps.map(({ stage, kind }, position) => ({
    ...STEP_LOOKS[kind],
    isParallel: loop.maxAgents > 1 && kind !== 'land',
    back: kind === 'check' ? position - steps.findIndex((step) => step.stage.name === stage.onFail) : 0,
  }));
}

function stageTile({ stages, maxAgents }: Loop, stage: Stage, position: number): Tile {
  const { icon } = rulesOf(stage)[0] ?? STEP_LOOKS.turn;
  const back = position - stages.findIndex(({ name }) => name === stage.next);
  const title = stage.name.charAt(0).toUpperCase() + stage.name.slice(1);
  return { title, icon, isParallel: maxAgents > 1, back: back <= position ? back : 0 };
}

function tilesWithin(loop: Loop): Tile[] {
  const steps = stepTiles(loop);
  return steps.length <= MOST_STEPS ? steps : loop.stages.map((stage, position) => stageTile(loop, stage, position));
}

function loopTile({ name, stages, maxAgents }: Loop): Tile {
  const { icon } = stages.toReversed().flatMap(rulesOf)[0] ?? STEP_LOOKS.turn;
  return { title: name, icon, isParallel: maxAgents > 1, back: 0 };
}

/** A flow at a glance: a tile for each loop or, if it has one, for each step or stage. Tiles stack where agents work in parallel. */
export function FlowPicture({ flow: { loops } }: { flow: Flow }): ReactNode {
  const tiles = loops.length > 1 ? loops.map(loopTile) : loops.flatMap(tilesWithin);
  const label = tiles.map(({ title }) => title).join(', then ');
  return (
    <svg className="flow-picture" viewBox={`0 0 ${tiles.length * STRIDE} ${HEIGHT}`} role="img" aria-label={label}>
      {[...tiles.entries()].map(([position, { title, icon: Icon, isParallel, back }]) => (
        <g key={position} transform={`translate(${(position + 0.5) * STRIDE} ${TOP})`}>
          {position > 0 && (
            <path d={`M ${TILE / 2 - STRIDE + 11} ${TILE / 2} H ${-TILE / 2 - 6} m -4 -4 l 4 4 l -4 4`} />
          )}
          {back > 0 && (
            <path className="way-back" d={`M 0 -9 v -6 q 0 -8 -8 -8 H ${8 - back * STRIDE} q -8 0 -8 8 v 6`} />
          )}
          {(isParallel ? [6, 3, 0] : [0]).map((shift) => (
            <rect key={shift} x={shift - TILE / 2} y={-shift} width={TILE} height={TILE} rx={10} />
          ))}
          <Icon x={-9} y={11} size={18} />
          <text y={TILE + 17}>{title.length > TITLE_LENGTH ? `${title.slice(0, TITLE_LENGTH - 1)}…` : title}</text>
        </g>
      ))}
    </svg>
  );
}
