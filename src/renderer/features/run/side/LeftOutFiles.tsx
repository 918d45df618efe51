import { FolderInput } from 'lucide-react';
import type { ReactNode } from 'react';
import { taskLabel } from '../../../../core/run/activity';
import type { Task } from '../../../../core/run/task';
import { stillLeftOut } from '../../../../core/run/work';
import { api } from '../../../store/api';
import { Button } from '../../../ui/Button';
import { Few } from '../../../ui/Few';
import { Section } from '../../../ui/Page';
import { toast } from '../../../ui/Toasts';
import { FileNames } from '../../files/FileNames';
import { useRunContext } from '../context';

/** What these tasks made that neither a commit nor the person's folder got. */
export function LeftOutFiles({ tasks }: { tasks: Task[] }): ReactNode {
  const owners = tasks.filter((task) => task.question?.kind !== 'left-out' && stillLeftOut(task).length > 0);
  if (owners.length === 0) return null;
  return (
    <Section title="Files left out">
      <p className="soft">They were not added with the work. They are kept until you delete this run.</p>
      <Few rows={owners} first={3}>
        {(task) => <OfTask key={task.key} task={task} isNamed={tasks.length > 1} />}
      </Few>
    </Section>
  );
}

function OfTask({ task, isNamed }: { task: Task; isNamed: boolean }): ReactNode {
  const { ref, isReadOnly } = useRunContext();
  const copy = async (): Promise<void> => {
    await api.runs.copyLeftOut({ ...ref, item: task.key });
    toast('They are in your folder. Any file of yours that was in the way now ends in “.mine”.');
  };
  return (
    <>
      {isNamed && <strong className="truncate">{taskLabel(task)}</strong>}
      <FileNames files={stillLeftOut(task)} task={task.key} />
      {!isReadOnly && (
        <div className="side-actions wrap">
          <Button size="small" icon={FolderInput} act={copy}>
            Put them in my folder
          </Button>
        </div>
      )}
    </>
  );
}
