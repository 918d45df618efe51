import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskPreview } from '../../../core/api/models';
import type { ListedTask } from '../../../core/formats/tasks/types';
import { taskLabel } from '../../../core/run/activity';
import { durationWords } from '../../../core/run/words';
import { IconButton } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { Code } from '../../ui/Output';
import { FileActions } from '../files/FileActions';
import { IssueButton } from './IssueButton';

export function TaskFacts({ task }: { task: ListedTask }): ReactNode {
  if (task.issue) return <IssueButton issue={task.issue} />;
  return (
    <div className="faint prose">
      {task.file && (
        <p>
          The agent also gets <Code>{task.file}</Code>
          <FileActions path={task.file} />
        </p>
      )}
      {task.timeoutMs && <p>A try may take {durationWords(task.timeoutMs)}.</p>}
      <p>{task.part ? `In ${task.part}.` : `On line ${task.line} of the file.`}</p>
    </div>
  );
}

interface TaskViewerProps {
  task: ListedTask;
  plan: TaskPreview;
  onClose: () => void;
}

/** A task of a file that is edited in another tool. */
export function TaskViewer({ task, plan, onClose }: TaskViewerProps): ReactNode {
  const awaited = new Set(task.waitsFor);
  const prerequisites = plan.tasks.filter(({ id }) => awaited.has(id));
  return (
    <section className="task-editor column" aria-label="Task" onKeyDown={({ key }) => key === 'Escape' && onClose()}>
      <div className="row">
        <h3 className="grow prose">{taskLabel(task)}</h3>
        <IconButton autoFocus label="Back to the batches" icon={X} onClick={onClose} />
      </div>
      <div className="stack">
        {task.heldBack && <Notice tone="attention">{task.heldBack}</Notice>}
        {task.text && <p className="prose">{task.text}</p>}
        {prerequisites.length > 0 && (
          <p className="soft prose">Waits for {prerequisites.map((each) => taskLabel(each)).join('; ')}.</p>
        )}
        <TaskFacts task={task} />
      </div>
    </section>
  );
}
