import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Project } from '../../../core/api/models';
import { parseAgent } from '../../../core/run/agents';
import { showProject } from '../../store/navigation';
import { useLastReadiness, useReadiness } from '../../store/readiness';
import { IconButton, QuietButton } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { Remedy } from '../home/Remedy';
import './AgentNotice.css';

/** Says before a run that none of the project's agents could take it, and offers the way to mend that. */
export function AgentNotice({ project }: { project: Project }): ReactNode {
  const tools = useLastReadiness();
  const chain = project.settings.agents.map((agent) => tools.find(({ id }) => id === parseAgent(agent).kind));
  const [first] = chain;
  if (!first || chain.some((tool) => !tool || tool.status === 'ready')) return null;
  return (
    <Notice tone="attention">
      <div className="agent-notice wrap">
        <span className="grow">
          {first.title} is not {first.status === 'missing' ? 'installed' : 'signed in'}.
        </span>
        <Remedy tool={first} />
        <QuietButton onClick={() => showProject(project.path, 'settings')}>Use another agent</QuietButton>
        <CheckAgain />
      </div>
    </Notice>
  );
}

/** While it is shown, it also looks again after each remedy. */
function CheckAgain(): ReactNode {
  const { isFetching, refetch } = useReadiness();
  return <IconButton label="Check the agents again" icon={RefreshCw} disabled={isFetching} onClick={() => refetch()} />;
}
