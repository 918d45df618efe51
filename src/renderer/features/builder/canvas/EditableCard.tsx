import { Handle, type Node, type NodeProps, Position } from '@xyflow/react';
import { memo, type ReactNode } from 'react';
import type { DraftProblem } from '../../../../core/builder/draft';
import { select, showProblem, useBuilder } from '../../../store/builder';
import type { Selection } from '../../../store/selection';
import { CARD, cardPorts, LoopTitle, StageLine, type StageRow } from '../../graph/LoopCard';
import { type Port, Ports, port } from '../../graph/Ports';
import { SEVERITY_LOOKS } from '../Problems';
import { startDrag } from './Dragging';
import { type Route, Routes } from './Routes';

interface Row extends StageRow {
  /** Absent in a classic loop, whose prompt does its own routing. */
  routeWords?: string;
}

export type EditableCardNode = Node<
  { name: string; note: string; rows: Row[]; routes: Route[]; isFirst: boolean },
  'card'
>;

const DOT = 22;
const LINKING = { out: 'Drag to the loop that comes next' };

/** No arrow is drawn from a stage's port, which lies in its line. It is only where a drag begins. */
export function editablePorts(height: number, stages: number): Port[] {
  const ofStages = Array.from({ length: stages }, (_, at) =>
    port(`fail:${at}`, 'source', Position.Right, CARD.width, CARD.heading + (at + 0.5) * CARD.row, DOT),
  );
  return [...cardPorts(height, DOT), ...ofStages];
}

/** The run view's card, with parts that can be chosen and dragged. */
export const EditableCard = memo(function EditableCard({
  id,
  data,
  height = 0,
}: NodeProps<EditableCardNode>): ReactNode {
  const { name, note, rows, routes, isFirst } = data;
  return (
    <section className="loop-card builder-card nopan raised" aria-label={name}>
      <Routes routes={routes} />
      <div className="row" style={{ height: CARD.heading }}>
        <Part loop={id} label={`Loop ${name}`} isEntry={isFirst}>
          <LoopTitle name={name} note={note} />
        </Part>
      </div>
      <ol>
        {[...rows.entries()].map(([at, { routeWords, ...row }]) => (
          <li key={at} className="row">
            <Part loop={id} stage={row.name} label={`Stage ${row.name}`} description={routeWords}>
              <StageLine {...row} />
            </Part>
            {routeWords && (
              <Handle
                id={`fail:${at}`}
                className="builder-fail"
                type="source"
                position={Position.Right}
                title={`Drag to where ${row.name} leads if it fails`}
              />
            )}
          </li>
        ))}
      </ol>
      {rows.length === 0 && <p className="builder-no-stages faint">Drop a stage here</p>}
      <Ports ports={cardPorts(height, DOT)} titles={LINKING} />
    </section>
  );
});

interface PartProps {
  loop: string;
  stage?: string;
  label: string;
  description?: string;
  /** Where Tab enters the canvas while no loop is selected. */
  isEntry?: boolean;
  children: ReactNode;
}

function Part({ loop, stage, label, description, isEntry, children }: PartProps): ReactNode {
  const isHere = (place: Selection): boolean => place.loop === loop && place.stage === stage;
  const isSelected = useBuilder(({ selection }) => isHere(selection) && selection.from === undefined);
  const isTabStop = useBuilder(({ selection }) => isHere(selection) || (isEntry && selection.loop === undefined));
  const severity = useBuilder(({ problems }) => problems.find(isHere)?.severity);
  return (
    <>
      <button
        type="button"
        className="builder-part row grow"
        aria-label={label}
        aria-description={description}
        aria-pressed={isSelected}
        tabIndex={isTabStop ? 0 : -1}
        onClick={() => select({ loop, stage })}
        onPointerDown={(event) => startDrag(event, { loop, stage })}
      >
        {children}
      </button>
      {severity && <ProblemMark severity={severity} isHere={isHere} />}
    </>
  );
}

function ProblemMark({
  severity,
  isHere,
}: Pick<DraftProblem, 'severity'> & { isHere: (place: Selection) => boolean }): ReactNode {
  const problems = useBuilder((state) => state.problems).filter(isHere);
  const words = problems.map(({ message }) => message).join('\n');
  const { icon: Icon, tone } = SEVERITY_LOOKS[severity];
  return (
    <button
      type="button"
      className="builder-mark"
      data-tone={tone}
      tabIndex={-1}
      title={words}
      aria-label={words}
      onClick={() => problems[0] && showProblem(problems[0])}
    >
      <Icon />
    </button>
  );
}
