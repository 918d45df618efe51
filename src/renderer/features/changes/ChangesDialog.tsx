import type { ReactNode } from 'react';
import { taskLabel } from '../../../core/run/activity';
import type { Task } from '../../../core/run/task';
import { Dialog } from '../../ui/Dialog';
import { useRunContext } from '../run/context';
import { AnswerForm } from '../run/side/AnswerForm';
import { awaitsApproval, TaskChanges } from './TaskChanges';

/** A task's changes at the size of the window. At an approval, it can be answered from here. */
export function ChangesDialog({ task, onClose }: { task: Task; onClose: () => void }): ReactNode {
  const { isReadOnly } = useRunContext();
  return (
    <Dialog title={`Changes: ${taskLabel(task)}`} wide onClose={onClose}>
      <div className="changes-frame framed">
        <TaskChanges task={task} />
      </div>
      {task.question && awaitsApproval(task) && !isReadOnly && (
        <div className="changes-answer">
          <AnswerForm task={task} question={task.question} />
        </div>
      )}
    </Dialog>
  );
}
