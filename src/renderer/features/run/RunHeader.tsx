import {
  CalendarClock,
  CirclePause,
  CircleStop,
  Clock,
  History,
  ListChecks,
  Play,
  Plus,
  Radio,
  ShieldOff,
  Wallet,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { LEVEL_WORDS } from '../../../core/proof/words';
import { costOf } from '../../../core/run/agents';
import { budgetNotice, needsBudget } from '../../../core/run/budget';
import { isSandboxed } from '../../../core/run/sandbox';
import { isActive } from '../../../core/run/state';
import { proofOfTask, type RunSummary, type Spend, summarise } from '../../../core/run/summary';
import { budgetWords, costWords } from '../../../core/run/words';
import { hasWorkApart } from '../../../core/run/work';
import { api } from '../../store/api';
import { showFlow, showHome, showProject } from '../../store/navigation';
import { attempt } from '../../store/useAction';
import { Button } from '../../ui/Button';
import { Badge } from '../../ui/Status';
import { folderName, momentWords, timerWords, tokenWords } from '../../ui/words';
import { HostFact } from '../away/Whereabouts';
import { BackToComparison } from '../best/BackToComparison';
import { ReviewSwitch, type ReviewView } from '../review/ReviewSwitch';
import { RunBadge } from '../runs/RunBadge';
import { takenBackWord } from '../runs/runStatus';
import { ExportMenu } from '../sharing/ExportMenu';
import { useRunContext } from './context';
import { DiscardButton } from './side/DiscardButton';
import { useNow } from './useNow';
import { WayBack } from './WayBack';

export function RunHeader({ onReplay, review }: { onReplay: () => void; review: ReviewView }): ReactNode {
  const { state, ref, replay, isReadOnly, isFromElsewhere } = useRunContext();
  const summary = summarise(state);
  const { spend, settled, total, title } = summary;
  const name = isFromElsewhere ? 'Home' : folderName(ref.project);
  return (
    <header className="run-header row">
      <WayBack to={name} onClick={() => (isFromElsewhere ? showHome() : showProject(ref.project))} />
      <BackToComparison />
      <h1 className="truncate" title={title}>
        {title}
      </h1>
      {replay && (
        <span className="run-status">
          <Badge>
            <History />
            <span>
              Replay<span className="run-extra"> of {momentWords(state.startedAt)}</span>
            </span>
          </Badge>
        </span>
      )}
      <span role="status" aria-label="Run status" className="run-status">
        <RunBadge run={summary} />
      </span>
      <ul className="run-facts" aria-label="Progress">
        {summary.host && <HostFact host={summary.host} />}
        {state.settings.schedule && (
          <li title="A schedule began this run">
            <CalendarClock />
            <span className="run-extra">Scheduled</span>
          </li>
        )}
        {total > 0 && (
          <li>
            <ListChecks />
            {settled}/{total} {total === 1 ? 'task' : 'tasks'}
          </li>
        )}
        {summary.verified && !takenBackWord(summary) && <Level />}
        {state.settings.sandbox && !isSandboxed(state) && (
          <li title={state.settings.sandboxLack ?? 'The sandbox was switched off'}>
            <ShieldOff />
            <span className="run-extra">Not sandboxed</span>
          </li>
        )}
        <Cost spend={spend} />
        <Elapsed />
      </ul>
      <ReviewSwitch {...review} />
      <ExportMenu />
      <ReplaySwitch onReplay={onReplay} />
      {!isReadOnly && <Controls {...summary} />}
    </header>
  );
}

function ReplaySwitch({ onReplay }: { onReplay: () => void }): ReactNode {
  const { replay, isFromElsewhere } = useRunContext();
  if (isFromElsewhere) return null;
  // A button of its own, so that it loses the focus and Space pauses.
  if (!replay)
    return (
      <Button key="replay" icon={History} title="Watch this run again from its start" onClick={onReplay}>
        Replay
      </Button>
    );
  const leave = (): void => replay.playhead.setState({ settledAt: undefined, isPlaying: false });
  return (
    <Button icon={Radio} onClick={leave}>
      {isActive(replay.whole.status) ? 'Back to live' : 'Leave the replay'}
    </Button>
  );
}

/** What "Done and verified" rests on. */
function Level(): ReactNode {
  const levels = useRunContext().state.tasks.flatMap((task) => proofOfTask(task)?.level ?? []);
  const proven = levels.filter((level) => level === 'proven').length;
  if (levels.length === 0) return null;
  if (proven === 0) return <li className="run-summed">{LEVEL_WORDS.checked}</li>;
  return <li className="run-summed">{proven === levels.length ? LEVEL_WORDS.proven : `${proven} proven`}</li>;
}

function Cost({ spend }: { spend: Spend }): ReactNode {
  const { state } = useRunContext();
  const budget = budgetWords(state.settings.runBudgetUsd);
  // An agent that reports no cost is spending from its first moment.
  const partial = spend.partial || state.jobs.some(({ kind, label }) => kind === 'turn' && costOf(label) === 'unknown');
  const words = (): string => {
    if (partial && !spend.costUsd) return costWords({ ...spend, partial });
    return spend.costUsd === undefined ? `${budget} budget` : `${costWords({ ...spend, partial })} of ${budget}`;
  };
  return (
    <li
      title={
        budgetNotice(state) ?? (spend.estimated ? 'Worked out from tokens and list prices' : 'As the agents report it')
      }
    >
      <Wallet />
      {words()}
      {spend.inputTokens + spend.outputTokens > 0 && <span className="faint run-extra">{tokenWords(spend)}</span>}
    </li>
  );
}

function Elapsed(): ReactNode {
  const { state } = useRunContext();
  const now = useNow(state);
  const ms = state.elapsedMs + (isActive(state.status) ? now - state.updatedAt : 0);
  return (
    <li className="run-summed" title="Time spent running">
      <Clock />
      {timerWords(ms)}
    </li>
  );
}

function Controls({ isFlow, flow, status, resumable }: RunSummary): ReactNode {
  const { state, ref } = useRunContext();
  const canStop = isActive(status) || (resumable && status !== 'stopped' && status !== 'failed');
  return (
    <>
      {isActive(status) && (
        <Button
          icon={CirclePause}
          title="Let the current steps end, then wait"
          disabled={status !== 'running'}
          onClick={() => attempt(() => api.runs.pause(ref))}
        >
          Pause
        </Button>
      )}
      {/* A waiting run goes on by its answer, or by more budget. Resuming it would only ask again. */}
      {resumable && status !== 'waiting' && !needsBudget(state) && (
        <Button variant="primary" icon={Play} act={() => api.runs.resume(ref)}>
          Resume
        </Button>
      )}
      {canStop && (
        <Button
          icon={CircleStop}
          title="End the agents now, and keep their work"
          disabled={status === 'stopping'}
          onClick={() => attempt(() => api.runs.stop(ref))}
        >
          Stop
        </Button>
      )}
      {/* Any other halted run has it in its summary. */}
      {status === 'waiting' && hasWorkApart(state) && <DiscardButton />}
      {!isActive(status) && !resumable && (
        <Button icon={Plus} onClick={() => (isFlow ? showFlow(ref.project, flow) : showProject(ref.project))}>
          New run
        </Button>
      )}
    </>
  );
}
