import { type ReactNode, useMemo, useState } from 'react';
import { taskLabel } from '../../../core/run/activity';
import { STATUSES, StatusIcon } from '../../ui/Status';
import { VirtualList } from '../../ui/VirtualList';
import type { PlannedTask } from './plannedTasks';
import '../graph/TaskList.css';

const SEARCH_FROM = 15;

interface BatchListProps {
  tasks: PlannedTask[];
  onSelect: (id: string) => void;
}

function headingOf(task: PlannedTask | undefined): string {
  if (task?.batch) return `Batch ${task.batch}`;
  return task?.isHeld ? 'Held back' : 'Finished';
}

/** The open tasks batch by batch, then the finished ones. */
export function BatchList({ tasks, onSelect }: BatchListProps): ReactNode {
  const [query, setQuery] = useState('');
  const rows = useMemo(() => {
    const place = (task: PlannedTask): number => task.batch ?? tasks.length + (task.isHeld ? 1 : 2);
    const wanted = query.trim().toLowerCase();
    return tasks.filter((task) => taskLabel(task).toLowerCase().includes(wanted)).sort((a, b) => place(a) - place(b));
  }, [tasks, query]);

  return (
    <div className="batch-list column">
      {(tasks.length >= SEARCH_FROM || query) && (
        <input
          type="search"
          className="input"
          aria-label="Find a task"
          placeholder="Find a task"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
      )}
      {rows.length === 0 && (
        <p className="faint">{query ? 'No task has those words in its title.' : 'Nothing to run.'}</p>
      )}
      <VirtualList label="Tasks by batch" rows={rows} rowHeight={34}>
        {(task, index) => (
          <>
            {(index === 0 || headingOf(rows[index - 1]) !== headingOf(task)) && (
              <h3 className="caption">{headingOf(task)}</h3>
            )}
            <button
              type="button"
              className="task-row row pressable"
              title={task.title}
              onClick={() => onSelect(task.id)}
            >
              <StatusIcon status={task.status} />
              <span className="grow truncate">{taskLabel(task)}</span>
              {task.status !== 'todo' && <span className="faint">{STATUSES[task.status].word}</span>}
            </button>
          </>
        )}
      </VirtualList>
    </div>
  );
}
