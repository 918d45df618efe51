import { Ban } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import type { Comparison } from '../../../core/api/best';
import { pickOf, standingOf } from '../../../core/best/group';
import { api } from '../../store/api';
import { showProject } from '../../store/navigation';
import { queries, useSteadyQuery } from '../../store/queries';
import { Button } from '../../ui/Button';
import { ConfirmButton } from '../../ui/Dialog';
import { Failed, Loading } from '../../ui/Placeholder';
import { Badge } from '../../ui/Status';
import { folderName } from '../../ui/words';
import { WayBack } from '../run/WayBack';
import { ContenderColumn } from './ContenderColumn';
import { GroupBadge } from './GroupBadge';
import { Outcome } from './Outcome';
import './Best.css';

/** The runs of a best of several, side by side. */
export function ComparisonScreen({ project, group }: { project: string; group: string }): ReactNode {
  // Each column follows its own run, and has this asked again whenever that halts or goes on.
  const { data, error, refetch } = useSteadyQuery(
    queries.best.read.queryOptions({ input: { project, group }, refetchOnWindowFocus: true }),
  );
  if (error) {
    return (
      <Failed title="This comparison could not be shown" message={error.message} onRetry={refetch}>
        <Button onClick={() => showProject(project, 'runs')}>Back to the runs</Button>
      </Failed>
    );
  }
  return data ? <Compared project={project} group={group} comparison={data} /> : <Loading />;
}

function Compared({
  project,
  group,
  comparison,
}: {
  project: string;
  group: string;
  comparison: Comparison;
}): ReactNode {
  const { title, contenders, proposal } = comparison;
  const standing = standingOf(contenders);
  const outcome = useRef<HTMLDivElement>(null);
  /** The button that was pressed goes away, so the focus moves to what came of it. */
  const decide = async (decision: Promise<unknown>): Promise<void> => {
    await decision;
    outcome.current?.focus();
  };
  return (
    <div className="run headed">
      <header className="run-header row">
        <WayBack to={folderName(project)} onClick={() => showProject(project)} />
        <h1 className="truncate" title={title}>
          {title}
        </h1>
        <span className="run-status">
          <Badge>Best of {contenders[0]?.contender.of}</Badge>
        </span>
        <span role="status" aria-label="Comparison status" className="run-status">
          <GroupBadge contenders={contenders} />
        </span>
        <span className="grow" />
        {standing !== 'added' && standing !== 'none-picked' && (
          <ConfirmButton
            label="Pick none"
            icon={Ban}
            title="Pick none of them?"
            action="Discard them all"
            onConfirm={() => decide(api.best.pickNone({ project, group }))}
          >
            Agents that are still at work are stopped, and none of the work can be added afterwards. Your project stays
            as it is, and each run stays as a replay, with its changes.
          </ConfirmButton>
        )}
      </header>
      <main className="best stack">
        <Outcome ref={outcome} project={project} comparison={comparison} />
        <div className="best-columns">
          {contenders.map((run) => (
            <ContenderColumn
              key={run.id}
              project={project}
              run={run}
              isProposed={run.id === proposal?.run}
              isOpen={!pickOf(contenders)}
              onPick={() => decide(api.best.pick({ project, run: run.id }))}
            />
          ))}
        </div>
      </main>
    </div>
  );
}
