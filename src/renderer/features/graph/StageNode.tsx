import { Handle, type HandleProps, type Node, type NodeProps, Position } from '@xyflow/react';
import { Fragment, type ReactNode } from 'react';
import { STATUSES, type Status, StatusIcon } from '../../ui/Status';
import { STEP } from './flowLayout';
import { STEP_LOOKS, type StepKind } from './steps';

interface StepView {
  kind: StepKind;
  note: string;
  title?: string;
  /** Absent when the flow is not running. */
  status?: Status;
}

export type StageFlowNode = Node<{ caption?: string; steps: StepView[] }, 'stage'>;

/** One stage: the agent's try, then its gates. The failure route leaves from the last step that judges the work. */
export function StageNode({ data: { caption, steps } }: NodeProps<StageFlowNode>): ReactNode {
  const judge = Math.max(
    0,
    steps.findLastIndex(({ kind }) => kind === 'check' || kind === 'approve'),
  );
  const failsAt = judge * (STEP.width + STEP.gap) + STEP.width * (judge === 0 ? 0.9 : 0.5);
  return (
    <div className="stage-node">
      {caption && <span className="stage-caption caption truncate">{caption}</span>}
      {steps.map((step, position) => (
        <Fragment key={step.kind}>
          {position > 0 && <span className="stage-arrow" style={{ width: STEP.gap }} />}
          <Step {...step} />
        </Fragment>
      ))}
      <Port id="in" type="target" position={Position.Left} />
      <Port id="out" type="source" position={Position.Right} />
      <Port id="leap" type="source" position={Position.Top} style={{ left: 'calc(100% - 16px)' }} />
      <Port id="arrive" type="target" position={Position.Top} style={{ left: STEP.width * 0.65 }} />
      <Port id="fail" type="source" position={Position.Bottom} style={{ left: failsAt }} />
      <Port id="back" type="target" position={Position.Bottom} style={{ left: STEP.width / 2 }} />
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

/** Where an edge meets the stage. Nothing can be dragged from it. */
function Port(props: HandleProps): ReactNode {
  return <Handle {...props} isConnectable={false} />;
}
