import { useQuery } from '@tanstack/react-query';
import { GitBranch } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { agentTitle } from '../../../core/run/agents';
import type { Job } from '../../../core/run/state';
import { api } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { watchRun } from '../../store/navigation';
import { queries } from '../../store/queries';
import { useReadiness } from '../../store/readiness';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { optionsOf, Select, TextArea } from '../../ui/Field';
import { Failed, Loading } from '../../ui/Placeholder';
import { useRunContext } from '../run/context';
import { jobSubject } from '../run/jobWords';
import './BranchDialog.css';

/** Takes a try again, with another prompt or agent, as a new run on a new branch. */
export function BranchDialog({ job, onClose }: { job: Job; onClose: () => void }): ReactNode {
  const { state, ref } = useRunContext();
  const { project, run } = ref;
  const {
    data: original,
    error,
    refetch,
  } = useQuery(queries.stepIn.prompt.queryOptions({ input: { project, run, session: job.id } }));
  const { data: readiness = [] } = useReadiness();
  const [prompt, setPrompt] = useDraft<string | undefined>(`branch:${run}:${job.id}`, undefined);
  const [agent, setAgent] = useState('');
  const start = async (): Promise<void> => {
    const id = await api.stepIn.branch({ ...ref, session: job.id, prompt, agent: agent || undefined });
    setPrompt(undefined);
    watchRun(project, id);
  };

  const { agents, roles, commandAgents } = state.settings;
  const ready = readiness.filter(({ id, status }) => id !== 'git' && status === 'ready').map(({ id }) => id);
  const choices = new Set([
    ...agents,
    ...Object.values(roles).flat(),
    ...ready,
    ...Object.keys(commandAgents).map((name) => `command/${name}`),
  ]);
  return (
    <Dialog title={`Branch from here: ${jobSubject(state, job)}`} wide onClose={onClose}>
      <p className="soft">
        A new run takes this try again, from the code as it was then, and goes on to the end. Its work is kept apart
        until you add it, so this run and your folder stay as they are.
      </p>
      {error && <Failed title="The prompt could not be read" message={error.message} onRetry={refetch} />}
      {original === undefined && !error && <Loading />}
      {original !== undefined && (
        <div className="branch-prompt">
          <TextArea
            label="Prompt for this try"
            mono
            value={prompt ?? original}
            onChange={(text) => setPrompt(text === original ? undefined : text)}
          />
        </div>
      )}
      <div className="branch-footer">
        <Select label="Agent" value={agent} onChange={setAgent}>
          <option value="">As before</option>
          {optionsOf([...choices].map((choice) => [choice, agentTitle(choice)]))}
        </Select>
        <Button variant="primary" icon={GitBranch} disabled={prompt?.trim() === ''} act={start}>
          Start the new run
        </Button>
      </div>
    </Dialog>
  );
}
