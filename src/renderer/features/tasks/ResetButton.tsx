import { RotateCcw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TaskPreview } from '../../../core/api/models';
import { issueQueryOf } from '../../../core/formats/tasks/issues/query';
import { isActive } from '../../../core/run/state';
import { api } from '../../store/api';
import { useAction } from '../../store/useAction';
import { ConfirmButton } from '../../ui/Dialog';
import type { OpenTaskFile } from './useTaskPlan';

export function ResetButton({ plan, open }: { plan: TaskPreview; open: OpenTaskFile }): ReactNode {
  const { file, tasks, unfinished } = plan;
  const reset = useAction(async () => {
    await api.tasks.reset(open.request);
    void open.plan.refetch();
  });
  const canReset = unfinished ? !isActive(unfinished.status) : tasks.some((task) => task.status !== 'todo');
  if (!canReset && !reset.busy) return null;
  return (
    <ConfirmButton
      label="Reset"
      variant="ghost"
      size="small"
      icon={RotateCcw}
      title="Open every task again?"
      action="Reset"
      onConfirm={reset.run}
    >
      {issueQueryOf(file)
        ? 'Every open issue loses its state, also those in review'
        : `Every mark in ${file} is cleared, those you made too`}
      , so the next run starts from the beginning.
      {unfinished && ' The unfinished run cannot be continued afterwards.'} Work that landed or is kept apart stays.
    </ConfirmButton>
  );
}
