import {
  BaseEdge,
  type Edge,
  EdgeLabelRenderer,
  type EdgeProps,
  getBezierPath,
  getSmoothStepPath,
} from '@xyflow/react';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';

export type TaskFlowEdge = Edge<{ onRemove?: () => void }, 'needs'>;

export function TaskEdge(props: EdgeProps<TaskFlowEdge>): ReactNode {
  const { source, target, markerEnd, data } = props;
  // A link to the start of the next row runs between the rows, where a curve would cross the tasks.
  const [path, x, y] =
    props.targetX < props.sourceX
      ? getSmoothStepPath({ ...props, offset: 14, borderRadius: 10 })
      : getBezierPath(props);
  const label = `Remove the link from ${source} to ${target}`;
  return (
    <>
      <BaseEdge path={path} markerEnd={markerEnd} interactionWidth={0} />
      {data?.onRemove && (
        <EdgeLabelRenderer>
          <button
            type="button"
            className="task-unlink nopan raised"
            style={{ left: x, top: y }}
            aria-label={label}
            title={label}
            onClick={data.onRemove}
          >
            <X />
          </button>
        </EdgeLabelRenderer>
      )}
    </>
  );
}
