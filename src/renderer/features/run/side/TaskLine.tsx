import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { taskLabel } from '../../../../core/run/activity';
import type { Task } from '../../../../core/run/task';
import { StatusIcon } from '../../../ui/Status';
import { useRunContext } from '../context';
import { taskLook } from '../taskLook';

/** A task in a short list. It opens to its details. */
export function TaskLine({ task }: { task: Task }): ReactNode {
  const { state, openTask } = useRunContext();
  const { status, note } = taskLook(state, task);
  return (
    <button type="button" className="side-line row pressable-flush" onClick={() => openTask(task.key)}>
      <StatusIcon status={status} />
      <span className="grow truncate">{taskLabel(task)}</span>
      {task.branch && <GitBranch className="soft" />}
      <span className="faint">{task.branch ? `${note}, work kept` : note}</span>
    </button>
  );
}
