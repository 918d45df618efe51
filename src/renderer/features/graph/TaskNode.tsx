import { Handle, type Node, type NodeProps, Position } from '@xyflow/react';
import type { ReactNode } from 'react';
import { taskLabel } from '../../../core/run/activity';
import { STATUSES, type Status, StatusIcon } from '../../ui/Status';

export interface GraphTask {
  id: string;
  title: string;
  needs: readonly string[];
  /** Those of `needs` that follow from its place in the file, so that there is no link to remove. */
  implied?: readonly string[];
  status: Status;
  /** Replaces the word for its status. */
  note?: string;
}

export type TaskFlowNode = Node<{ task: GraphTask }, 'task'>;

export function TaskNode({ data: { task }, selected, isConnectable }: NodeProps<TaskFlowNode>): ReactNode {
  const { tone, word } = STATUSES[task.status];
  return (
    <div
      className="graph-card task-node row raised"
      data-tone={tone}
      data-status={task.status}
      data-selected={selected}
    >
      {/* React Flow draws no link to a node in which it has measured no handle. */}
      <Handle type="target" position={Position.Left} isConnectable={isConnectable} />
      <StatusIcon status={task.status} />
      <span className="grow" title={task.title}>
        <strong className="truncate">{taskLabel(task)}</strong>
        <span className="faint truncate">{task.note ?? word}</span>
      </span>
      <Handle
        type="source"
        position={Position.Right}
        isConnectable={isConnectable}
        title={isConnectable ? 'Drag to a task that has to wait for this one' : undefined}
      />
    </div>
  );
}
