import { useQuery } from '@tanstack/react-query';
import { ShieldCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ProjectSettings } from '../../../core/api/models';
import { agentTitle } from '../../../core/run/agents';
import { chainOf } from '../../../core/run/chain';
import { proposesChecks, proposesPlan } from '../../../core/run/proposals';
import { budgetWords } from '../../../core/run/words';
import { api } from '../../store/api';
import { watchRun } from '../../store/navigation';
import { queries } from '../../store/queries';
import { useFormAction } from '../../store/useAction';
import { Button, type ButtonProps } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Notice } from '../../ui/Notice';
import { Failed, Loading } from '../../ui/Placeholder';
import { useRunContext } from '../run/context';
import { useSandbox } from '../settings/useSandbox';
import { awaitRun } from './awaited';

/** It says what would happen before anything is spent. */
export function SetUpChecksButton({ project, ...look }: { project: string } & ButtonProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button size="small" icon={ShieldCheck} {...look} onClick={() => setOpen(true)}>
        Set up checks
      </Button>
      {isOpen && <SetUpDialog project={project} onClose={() => setOpen(false)} />}
    </>
  );
}

/** For a run that had no checks, as long as its project has none. */
export function SetUpChecksForRun(): ReactNode {
  const { state, ref, isReadOnly } = useRunContext();
  const { flow } = state.spec;
  const enabled = !isReadOnly && state.settings.checks.length === 0 && !proposesChecks(flow) && !proposesPlan(flow);
  const { data } = useQuery(queries.projects.read.queryOptions({ input: { project: ref.project }, enabled }));
  return enabled && data?.checks.length === 0 && <SetUpChecksButton project={ref.project} />;
}

function SetUpDialog({ project, onClose }: { project: string; onClose: () => void }): ReactNode {
  const { data, error, refetch } = useQuery(queries.projects.read.queryOptions({ input: { project } }));
  const start = useFormAction(async () => {
    watchRun(project, awaitRun(await api.proposals.setUpChecks({ project })));
    onClose();
  });
  return (
    <Dialog title="Set up checks" onClose={onClose}>
      <p>
        A check fails when something in your project is broken. With one, work counts as done only once it passes,
        whatever the agent says.
      </p>
      {error && <Failed title="The project could not be read" message={error.message} onRetry={refetch} />}
      {!data && !error && <Loading />}
      {data && <Terms settings={data.settings} />}
      {start.refusal && <Notice tone="bad">{start.refusal}</Notice>}
      <div className="dialog-actions">
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" disabled={!data} busy={start.busy} onClick={() => start.run()}>
          Propose checks
        </Button>
      </div>
    </Dialog>
  );
}

function Terms({ settings }: { settings: ProjectSettings }): ReactNode {
  const [agent = ''] = chainOf(settings, 'developer');
  const { isOn } = useSandbox(settings);
  return (
    <>
      <p className="soft">
        An agent looks at a copy of your project, adds a first test if there is none, and proposes checks. You see each
        one pass before you accept it. Until then, your project stays as it is.
      </p>
      <p className="faint">
        Agent: {agentTitle(agent)}. Budget: {budgetWords(settings.runBudgetUsd)}.{' '}
        {isOn
          ? 'What it proposes is tried out in a sandbox.'
          : 'With no sandbox, what it proposes is tried out with your own permissions.'}
      </p>
    </>
  );
}
