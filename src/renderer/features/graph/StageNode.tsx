import { type Node, type NodeProps, Position } from '@xyflow/react';
import { Fragment, type ReactNode } from 'react';
import { STATUSES, type Status, StatusIcon } from '../../ui/Status';
import { STEP } from './flowLayout';
import { type Port, Ports, port } from './Ports';
import { STEP_LOOKS, type StepKind } from './steps';

interface StepView {
  kind: StepKind;
  note: string;
  title?: string;
  /** Absent when the flow is not running. */
  status?: Status;
}

export type StageFlowNode = Node<{ caption?: string; steps: StepView[] }, 'stage'>;

/** The failure route leaves from the last step that judges the work. */
export function stagePorts(steps: StepKind[], width: number): Port[] {
  const judge = Math.max(
    0,
    steps.findLastIndex((kind) => kind === 'check' || kind === 'approve'),
  );
  const failsAt = judge * (STEP.width + STEP.gap) + STEP.width * (judge === 0 ? 0.9 : 0.5);
  return [
    port('in', 'target', Position.Left, 0, STEP.height / 2),
    port('out', 'source', Position.Right, width, STEP.height / 2),
    port('leap', 'source', Position.Top, width - 16, 0),
    port('arrive', 'target', Position.Top, STEP.width * 0.65, 0),
    port('fail', 'source', Position.Bottom, failsAt, STEP.height),
    port('back', 'target', Position.Bottom, STEP.width / 2, STEP.height),
  ];
}

/** One stage: the agent's try, then its gates. */
export function StageNode({ data: { caption, steps }, width = 0 }: NodeProps<StageFlowNode>): ReactNode {
  const kinds = steps.map(({ kind }) => kind);
  return (
    <div className="stage-node">
      {caption && <span className="stage-caption caption truncate">{caption}</span>}
      {steps.map((step, position) => (
        <Fragment key={step.kind}>
          {position > 0 && <span className="stage-arrow" style={{ width: STEP.gap }} />}
          <Step {...step} />
        </Fragment>
      ))}
      <Ports ports={stagePorts(kinds, width)} />
    </div>
  );
}

function Step({ kind, note, status, title = STEP_LOOKS[kind].title }: StepView): ReactNode {
  const { icon: Icon } = STEP_LOOKS[kind];
  return (
    <div className="graph-card step row raised" data-tone={STATUSES[status ?? 'todo'].tone} data-status={status}>
      <span className="step-icon">
        <Icon />
      </span>
      <span className="grow">
        <strong>
          {title}
          {status && status !== 'todo' && <StatusIcon status={status} />}
        </strong>
        <span className="faint truncate" title={note}>
          {note}
        </span>
      </span>
    </div>
  );
}
