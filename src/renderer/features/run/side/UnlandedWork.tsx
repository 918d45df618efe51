import { FileDiff, FolderInput } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Task } from '../../../../core/run/task';
import { isPrivate } from '../../../../core/run/work';
import { api } from '../../../store/api';
import { Button } from '../../../ui/Button';
import { toast } from '../../../ui/Toasts';
import { useRunContext } from '../context';

export function UnlandedWork({ task, branch, onView }: { task: Task; branch: string; onView: () => void }): ReactNode {
  const { state, ref, isReadOnly } = useRunContext();
  const recover = async (): Promise<void> => {
    await api.runs.recover({ ...ref, item: task.key });
    toast('The work is now in the project folder.');
  };
  return (
    <section className="unlanded stack" aria-label="Unlanded work">
      <p title={isPrivate(state) ? undefined : `On the branch ${branch}`}>Its work has not landed. It is kept apart.</p>
      <div className="side-actions wrap">
        <Button size="small" icon={FileDiff} onClick={onView}>
          View changes
        </Button>
        {!isReadOnly && (
          <Button size="small" icon={FolderInput} act={recover}>
            Copy into the project
          </Button>
        )}
      </div>
    </section>
  );
}
