import { FolderInput, History, Play, Sparkles, SquareTerminal } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { Comparison } from '../../../core/api/best';
import { canBePicked } from '../../../core/best/group';
import { needsBudget } from '../../../core/run/budget';
import { isActive } from '../../../core/run/state';
import { summarise } from '../../../core/run/summary';
import { api } from '../../store/api';
import { showRun } from '../../store/navigation';
import { queries, refresh } from '../../store/queries';
import { useRun } from '../../store/useRun';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { Failed, Loading } from '../../ui/Placeholder';
import { Badge } from '../../ui/Status';
import { OpenPullButton } from '../pulls/OpenPullButton';
import { PullsBadge } from '../pulls/PullBadge';
import { RunContext, useRunContext } from '../run/context';
import { DiscardButton } from '../run/side/DiscardButton';
import { NeedsYou } from '../run/side/NeedsYou';
import { RunBadge } from '../runs/RunBadge';
import { ContenderFacts } from './ContenderFacts';
import { ContenderWork } from './ContenderWork';

interface ContenderColumnProps {
  project: string;
  run: Comparison['contenders'][number];
  isProposed: boolean;
  /** None of the group is picked. */
  isOpen: boolean;
  onPick: () => Promise<void>;
}

/** Each child is one row of the comparison, which lines up with that of the other columns. */
export function ContenderColumn(props: ContenderColumnProps): ReactNode {
  const { project, run, isProposed } = props;
  const { name } = run.contender;
  const { view, error, reload } = useRun(project, run.id);
  const standing = view && [view.state.status, view.state.deliver, view.state.discarded].join();
  useEffect(() => {
    if (standing) refresh(queries.best.read.key());
  }, [standing]);

  const body = (): ReactNode => {
    if (error !== undefined) return <Failed title="This run could not be shown" message={error} onRetry={reload} />;
    if (!view) return <Loading />;
    const open = (): void => showRun(project, run.id);
    const ref = { project, run: run.id };
    return (
      <RunContext
        value={{ state: view.state, ref, openJob: open, openTask: open, isReadOnly: false, isFromElsewhere: false }}
      >
        <ContenderFacts size={run.size} />
        <Actions {...props} />
        <div className="stack">
          {view.breakdown && <Notice tone="bad">{view.breakdown}</Notice>}
          <NeedsYou />
          <ContenderWork activity={view.activity} />
        </div>
      </RunContext>
    );
  };
  return (
    <section
      className="best-column card"
      aria-label={name}
      data-marked={isProposed || run.contender.pick ? true : undefined}
    >
      <header className="column">
        <h2 className="prose">{name}</h2>
        <div className="wrap">
          <RunBadge run={view ? summarise(view.state) : run} />
          {isProposed && (
            <Badge tone="info">
              <Sparkles />
              Proposed
            </Badge>
          )}
          {run.contender.pick && <Badge tone="info">Picked</Badge>}
          {run.pulls && <PullsBadge pulls={run.pulls} />}
        </div>
      </header>
      {body()}
    </section>
  );
}

function Actions({ isProposed, isOpen, onPick }: ContenderColumnProps): ReactNode {
  const { state, ref } = useRunContext();
  const summary = summarise(state);
  const isGoing = isActive(state.status);
  const isPickable = isOpen && canBePicked(summary);
  const isHeldUp = summary.contender?.pick === 'adding' && !isGoing;
  const isAdding = isHeldUp && state.deliver !== 'pr';
  // One that waits or has failed goes on by its card.
  const isAtRest = summary.resumable && !['waiting', 'failed'].includes(state.status) && !needsBudget(state);
  return (
    <div className="wrap">
      {/* First, so that it does not slide under the second click of a double click on a button that goes away. */}
      <Button variant="ghost" icon={isGoing ? SquareTerminal : History} onClick={() => showRun(ref.project, ref.run)}>
        {isGoing ? 'Watch its terminals' : 'Open its run'}
      </Button>
      {isPickable && (
        <Button variant={isProposed ? 'primary' : 'secondary'} icon={FolderInput} act={onPick}>
          Pick this one
        </Button>
      )}
      {isPickable && <OpenPullButton />}
      {isAtRest && !isPickable && (isOpen || isHeldUp) && (
        <Button icon={Play} act={isAdding ? onPick : () => api.runs.resume(ref)}>
          {isAdding ? 'Go on adding it' : 'Resume'}
        </Button>
      )}
      {isHeldUp && <DiscardButton />}
    </div>
  );
}
