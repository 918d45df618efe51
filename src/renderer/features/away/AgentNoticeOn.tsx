import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Project } from '../../../core/api/models';
import type { Computer } from '../../../core/computers/types';
import { parseAgent } from '../../../core/run/agents';
import { showProject } from '../../store/navigation';
import { IconButton, QuietButton } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { Remedy } from '../home/Remedy';
import { useToolsOn } from '../home/toolsOn';

/** Says before a run that the chosen computer is out of reach, or that none of the project's agents could take it there. */
export function AgentNoticeOn({ project, computer }: { project: Project; computer: Computer }): ReactNode {
  const { data: tools = [], error, isFetching, refetch } = useToolsOn(computer);
  const again = (
    <IconButton
      label={`Check ${computer.name} again`}
      icon={RefreshCw}
      disabled={isFetching}
      onClick={() => refetch()}
    />
  );
  if (error)
    return (
      <Notice tone="attention" action={again}>
        {error.message}
      </Notice>
    );
  const chain = project.settings.agents.map((agent) => tools.find(({ id }) => id === parseAgent(agent).kind));
  const [first] = chain;
  if (!first || chain.some((tool) => !tool || tool.status === 'ready')) return null;
  return (
    <Notice tone="attention">
      <div className="agent-notice wrap">
        <span className="grow">
          {first.title} is not {first.status === 'missing' ? 'installed' : 'signed in'} on {computer.name}.
        </span>
        <Remedy tool={first} computer={computer} />
        <QuietButton onClick={() => showProject(project.path, 'settings')}>Use another agent</QuietButton>
        {again}
      </div>
    </Notice>
  );
}
