import type { ReactNode } from 'react';
import { taskLabel } from '../../../core/run/activity';
import { STATUSES, StatusIcon } from '../../ui/Status';
import { VirtualList } from '../../ui/VirtualList';
import type { GraphTask } from './TaskNode';
import './TaskList.css';

interface TaskListProps {
  tasks: readonly GraphTask[];
  selected?: string;
  onSelect?: (id: string, index: number) => void;
}

export function TaskList({ tasks, selected, onSelect }: TaskListProps): ReactNode {
  return (
    <VirtualList label="Task list" rows={tasks} rowHeight={34}>
      {(task, index) => (
        <button
          type="button"
          className="task-row row pressable"
          aria-current={task.id === selected}
          onClick={() => onSelect?.(task.id, index)}
        >
          <StatusIcon status={task.status} />
          <span className="grow truncate">{taskLabel(task)}</span>
          <span className="faint truncate">{task.note ?? STATUSES[task.status].word}</span>
        </button>
      )}
    </VirtualList>
  );
}
