import { CirclePause, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isActive, type RunState } from '../../../core/run/state';
import { summarise } from '../../../core/run/summary';
import { statusWords } from '../../../core/run/words';
import { api } from '../../store/api';
import { attempt } from '../../store/useAction';
import { type RunView, useRun } from '../../store/useRun';
import { Button } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { Failed, Loading } from '../../ui/Placeholder';
import { Badge, StatusBadge } from '../../ui/Status';
import { FlowGraph } from '../graph/FlowGraph';
import { RunContext, type RunContextValue } from '../run/context';
import { flowProgress } from '../run/flowProgress';
import { ActivityFeed } from '../run/side/ActivityFeed';
import { NeedsYou } from '../run/side/NeedsYou';
import { runStatus } from '../runs/runStatus';
import { JobTerminal } from '../terminal/JobTerminal';

type RunRef = RunContextValue['ref'];

/** A rehearsal that has started, drawn with the parts of the Run screen. */
export function Performance({ project, run }: RunRef): ReactNode {
  const { view, error, reload } = useRun(project, run);
  if (error !== undefined) return <Failed title="The rehearsal could not be shown" message={error} onRetry={reload} />;
  return view ? <Scene view={view} project={project} run={run} /> : <Loading />;
}

function Scene({ view: { state, activity, breakdown }, ...ref }: RunRef & { view: RunView }): ReactNode {
  // The choice stands until the next job starts.
  const [choice, setChoice] = useState<{ id: number; count: number }>();
  const count = state.jobs.length;
  const session = choice?.count === count ? choice.id : count;
  const openJob = (id: number): void => setChoice({ id, count });
  return (
    <RunContext value={{ state, ref, openJob, openTask: () => undefined, isReadOnly: false, isFromElsewhere: false }}>
      <div className="performance">
        <NeedsYou />
        <section className="performance-graph card headed" aria-label="Graph">
          <Standing state={state} {...ref} />
          <FlowGraph flow={state.spec.flow} progress={flowProgress(state)} />
        </section>
        <div className="performance-side column">
          {breakdown && <Notice tone="bad">{breakdown}</Notice>}
          <div className="performance-activity card">
            <ActivityFeed activity={activity} />
          </div>
        </div>
        <section className="performance-terminal card column" aria-label="Terminal">
          {session > 0 && <JobTerminal key={session} {...ref} session={session} />}
        </section>
      </div>
    </RunContext>
  );
}

function Standing({ state, ...ref }: RunRef & { state: RunState }): ReactNode {
  const summary = summarise(state);
  const { status, settled, total } = summary;
  return (
    <div className="row">
      <span role="status" aria-label="Rehearsal status" className="row">
        {/* Nothing was really checked, so the words of a run would claim too much. */}
        {status === 'done' ? (
          <StatusBadge status="done">Reached its end</StatusBadge>
        ) : (
          <StatusBadge status={runStatus(summary)}>{statusWords(summary)}</StatusBadge>
        )}
      </span>
      {state.round > 1 && <Badge tone="info">Round {state.round}</Badge>}
      <span className="faint grow">
        {settled} of {total} through
      </span>
      {isActive(status) && (
        <Button
          size="small"
          icon={CirclePause}
          disabled={status !== 'running'}
          onClick={() => attempt(() => api.runs.pause(ref))}
        >
          Pause
        </Button>
      )}
      {status === 'paused' && (
        <Button size="small" icon={Play} onClick={() => attempt(() => api.runs.resume(ref))}>
          Resume
        </Button>
      )}
    </div>
  );
}
