import type { ReactNode } from 'react';
import type { Task } from '../../../../core/run/task';
import { api } from '../../../store/api';
import { showProject } from '../../../store/navigation';
import { useAction } from '../../../store/useAction';
import { Button } from '../../../ui/Button';
import { useRunContext } from '../context';
import { InPlaceButton } from './InPlaceButton';

/** The ways past a check that cannot run. Most people mend the cause and try again. */
export function CannotCheckForm({ task }: { task: Task }): ReactNode {
  const ref = { ...useRunContext().ref, item: task.key };
  const lookAgain = useAction(() => api.runs.lookAgain(ref));
  const goOn = useAction(() => api.runs.answer({ ...ref, accepted: true, text: '', choice: 0 }));
  return (
    <>
      <div className="row">
        <Button size="small" busy={goOn.busy} disabled={lookAgain.busy} onClick={() => goOn.run()}>
          Go on anyway
        </Button>
        <span className="faint grow">if the task is meant to mend this</span>
      </div>
      <div className="side-actions wrap">
        <Button variant="primary" busy={lookAgain.busy} disabled={goOn.busy} onClick={() => lookAgain.run()}>
          Try again
        </Button>
        <Button onClick={() => showProject(ref.project, 'settings')}>Open Settings</Button>
        <InPlaceButton task={task} />
      </div>
    </>
  );
}
