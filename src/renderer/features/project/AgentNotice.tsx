import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Project } from '../../../core/api/models';
import { parseAgent } from '../../../core/run/agents';
import { api } from '../../store/api';
import { showProject } from '../../store/navigation';
import { useLastReadiness, useReadiness } from '../../store/readiness';
import { IconButton, QuietButton } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { Remedy } from '../home/Remedy';
import './AgentNotice.css';

/** Says before a run that none of the project's agents could take it, and offers the way to mend that. */
export function AgentNotice({ project, onSaved }: { project: Project; onSaved: () => void }): ReactNode {
  const tools = useLastReadiness(project.lacksAgent);
  const chain = project.settings.agents.map((agent) => tools.find(({ id }) => id === parseAgent(agent).kind));
  const [first] = chain;
  if (!first || project.settings.workers || chain.some((tool) => !tool || tool.status === 'ready')) return null;
  const other = tools.find(({ id, status }) => status === 'ready' && parseAgent(id).kind);
  const changeTo = (agent: string): Promise<void> =>
    api.projects.configure({ project: project.path, settings: { ...project.settings, agents: [agent] } }).then(onSaved);
  return (
    <Notice tone="attention">
      <div className="agent-notice wrap">
        <span className="grow">
          {first.title} is not {first.status === 'missing' ? 'installed' : 'signed in'}.
        </span>
        <Remedy tool={first} />
        {other && <QuietButton act={() => changeTo(other.id)}>Use {other.title}</QuietButton>}
        <QuietButton onClick={() => showProject(project.path, 'settings')}>Use another agent</QuietButton>
        <CheckAgain />
      </div>
    </Notice>
  );
}

function CheckAgain(): ReactNode {
  const { isFetching, refetch } = useReadiness();
  return <IconButton label="Check the agents again" icon={RefreshCw} disabled={isFetching} onClick={() => refetch()} />;
}
