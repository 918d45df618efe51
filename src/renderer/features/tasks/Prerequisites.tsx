import { Unlink } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import type { ListedTask } from '../../../core/formats/tasks/types';
import { taskLabel } from '../../../core/run/activity';
import { Button, IconButton } from '../../ui/Button';
import { optionsOf, Select } from '../../ui/Field';

interface PrerequisitesProps {
  /** Those that could be waited for. */
  tasks: ListedTask[];
  needs: string[];
  /** `needs`, and what follows from the task's place in the file. */
  waitsFor?: string[];
  onLink: (id: string) => void;
  onUnlink: (id: string) => void;
}

/** A task's links, for the keyboard and for graphs too large to drag across. */
export function Prerequisites({ tasks, needs, waitsFor = needs, onLink, onUnlink }: PrerequisitesProps): ReactNode {
  const [picked, setPicked] = useState('');
  const picker = useRef<HTMLSelectElement>(null);
  const [stated, awaited] = [new Set(needs), new Set(waitsFor)];
  const choices = tasks.filter(({ id }) => !stated.has(id));
  // The button that was pressed goes away or is disabled, and the keyboard would lose its place.
  const act = (change: (id: string) => void, id: string): void => {
    picker.current?.focus();
    setPicked('');
    change(id);
  };
  if (tasks.length === 0) return null;

  return (
    <div className="task-needs">
      <div className="row">
        <Select
          ref={picker}
          label="Waits for"
          title="You can also drag on the graph, from the dot on a task’s right to the task that comes after it"
          value={picked}
          onChange={setPicked}
        >
          <option value="">Choose a task</option>
          {optionsOf(choices.map((task) => [task.id, taskLabel(task)]))}
        </Select>
        <Button disabled={!choices.some(({ id }) => id === picked)} onClick={() => act(onLink, picked)}>
          Link
        </Button>
      </div>
      <ul aria-label="Its prerequisites">
        {tasks
          .filter(({ id }) => awaited.has(id))
          .map((task) => (
            <li key={task.id} className="row">
              <span className="grow truncate">{taskLabel(task)}</span>
              {stated.has(task.id) ? (
                <IconButton
                  label={`Stop waiting for ${taskLabel(task)}`}
                  icon={Unlink}
                  onClick={() => act(onUnlink, task.id)}
                />
              ) : (
                <span className="faint">by file order</span>
              )}
            </li>
          ))}
      </ul>
    </div>
  );
}
