import type { ReactNode } from 'react';
import { untrustedIn } from '../../../../core/api/trust';
import type { Task } from '../../../../core/run/task';
import { api } from '../../../store/api';
import { showProject, showSettings } from '../../../store/navigation';
import { Button } from '../../../ui/Button';
import { TrustButton } from '../../project/TrustButton';
import { useRunContext } from '../context';
import { InPlaceButton } from './InPlaceButton';

/** The ways past something that is in a task's way, besides trying again. */
export function BlockedRemedies({ task }: { task: Task }): ReactNode {
  const { state, ref } = useRunContext();
  const untrusted = untrustedIn(task.question?.text ?? '');
  if (untrusted) {
    const goOn = (): Promise<unknown> => api.runs.answer({ ...ref, item: task.key, accepted: true, text: '' });
    return <TrustButton folder={untrusted.folder} onTrusted={goOn} />;
  }
  const last = state.jobs.findLast((job) => job.item === task.key);
  if (last?.kind !== 'setup' || last.status !== 'failed')
    return <Button onClick={() => showProject(ref.project, 'settings')}>Open Settings</Button>;
  return (
    <>
      <Button onClick={() => showSettings(ref.project, 'copies')}>Change the set-up</Button>
      <InPlaceButton task={task} />
    </>
  );
}
