import { RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Readiness } from '../../../core/api/models';
import type { Computer } from '../../../core/computers/types';
import { useReadiness } from '../../store/readiness';
import { IconButton } from '../../ui/Button';
import { Section } from '../../ui/Page';
import { Failed, Loading } from '../../ui/Placeholder';
import { ChosenProgram, ReadinessBadge, Remedy, SignInAgain } from './Remedy';

export function ReadinessCard(): ReactNode {
  const { data, error, isFetching, refetch } = useReadiness();
  const again = (
    <IconButton
      label="Check again"
      icon={RefreshCw}
      busy={isFetching && data !== undefined}
      onClick={() => refetch()}
    />
  );
  return (
    <Section title="On this computer" extra={again}>
      <div className="card home-list column">
        {error && <Failed title="It could not be checked" message={error.message} onRetry={refetch} />}
        {!error && !data && <Loading>Looking for git and agents…</Loading>}
        {!error && data && <Tools tools={data} />}
      </div>
    </Section>
  );
}

interface ToolsProps {
  tools: Readiness[];
  /** Where they are, if not here. */
  computer?: Computer;
}

/** One agent is enough, so those that are not ready are folded away, unless one of them is the next step. */
export function Tools({ tools, computer }: ToolsProps): ReactNode {
  const agents = tools.filter(({ id }) => id !== 'git' && id !== 'sandbox');
  const having = (status: Readiness['status']): Readiness | undefined =>
    agents.find((agent) => agent.status === status);
  const best = having('ready') ?? having('signed-out') ?? agents[0];
  const folded = agents.filter((agent) => agent !== best && agent.status !== 'ready' && !agent.chosen);
  return (
    <>
      <ToolList tools={tools.filter((tool) => !folded.includes(tool))} computer={computer} />
      {folded.length > 0 && (
        <details className="home-more">
          <summary className="faint">Also works with {folded.map(({ title }) => title).join(', ')}</summary>
          <ToolList tools={folded} computer={computer} />
        </details>
      )}
    </>
  );
}

function ToolList({ tools, computer }: ToolsProps): ReactNode {
  return (
    <ul className="rows">
      {tools.map((tool) => (
        <li key={tool.id}>
          <div className="home-row row">
            <div className="grow">
              <strong>{tool.title}</strong>
              <p className="faint prose">{tool.detail}</p>
            </div>
            {computer && <SignInAgain tool={tool} computer={computer} />}
            <ReadinessBadge status={tool.status} />
          </div>
          {tool.chosen && !computer && <ChosenProgram tool={tool.id} program={tool.chosen} />}
          {tool.status !== 'ready' && <Remedy tool={tool} computer={computer} />}
        </li>
      ))}
    </ul>
  );
}
