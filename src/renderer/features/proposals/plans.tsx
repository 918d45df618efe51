import { Network } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunRef } from '../../../core/api/desktop';
import type { RunSummary } from '../../../core/run/summary';
import { api } from '../../store/api';
import { showTaskFile } from '../../store/composer';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { isAwaited, stopAwaiting } from './awaited';

export async function openPlan(ref: RunRef): Promise<void> {
  const file = await api.proposals.openPlan(ref);
  stopAwaiting(ref.run);
  showTaskFile(ref.project, file);
}

export function PlanNotice({ run, children }: { run: RunRef; children: ReactNode }): ReactNode {
  const open = (
    <Button size="small" variant="primary" icon={Network} act={() => openPlan(run)}>
      Open the plan
    </Button>
  );
  return <Notice action={open}>{children}</Notice>;
}

/** The plans that were finished while the person was elsewhere. */
export function ReadyPlans({ runs }: { runs: RunSummary[] }): ReactNode {
  return runs
    .filter(({ id, status, nothingToVerify }) => status === 'done' && nothingToVerify && isAwaited(id))
    .map(({ id, project, title }) => (
      <PlanNotice key={id} run={{ project, run: id }}>
        “{title}” is ready for you to look over.
      </PlanNotice>
    ));
}
