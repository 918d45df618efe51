import { type Node, type NodeProps, Position } from '@xyflow/react';
import type { ReactNode } from 'react';
import { taskLabel } from '../../../core/run/activity';
import { STATUSES, type Status, StatusIcon } from '../../ui/Status';
import { type Port, Ports, port } from './Ports';
import { TASK_SIZE } from './taskLayout';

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

export const TASK_PORTS: Port[] = [
  port('in', 'target', Position.Left, 0, TASK_SIZE.height / 2, 10),
  port('out', 'source', Position.Right, TASK_SIZE.width, TASK_SIZE.height / 2, 10),
];
const LINKING = {
  in: 'Drag to a task that this one has to wait for',
  out: 'Drag to a task that has to wait for this one',
};

export function TaskNode({ data: { task }, selected, isConnectable }: NodeProps<TaskFlowNode>): ReactNode {
  const { tone, word } = STATUSES[task.status];
  return (
    <div
      className="graph-card task-node row raised"
      data-tone={tone}
      data-status={task.status}
      data-selected={selected}
    >
      <StatusIcon status={task.status} />
      <span className="grow" title={task.title}>
        <strong className="truncate">{taskLabel(task)}</strong>
        <span className="faint truncate">{task.note ?? word}</span>
      </span>
      <Ports ports={TASK_PORTS} titles={isConnectable ? LINKING : undefined} />
    </div>
  );
}
