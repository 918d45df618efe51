import type { ReactNode } from 'react';
import { isActive } from '../../../core/run/state';
import type { RunSummary } from '../../../core/run/summary';
import { costWords, durationWords } from '../../../core/run/words';
import { showRun } from '../../store/navigation';
import { Badge, StatusBadge } from '../../ui/Status';
import { agoWords, byteWords } from '../../ui/words';
import { whereWords } from '../away/Whereabouts';
import { PullsBadge } from '../pulls/PullBadge';
import { RunBadge } from './RunBadge';
import { runStatus } from './runStatus';
import './RunRow.css';

export function RunRow({
  run,
  title = run.title,
  bytes,
}: {
  run: RunSummary;
  title?: string;
  bytes?: number;
}): ReactNode {
  const facts = [
    agoWords(run.startedAt),
    whereWords(run),
    run.taskFile && `${run.settled} of ${run.total} tasks`,
    // The journal's clock stands still between events.
    !isActive(run.status) && durationWords(run.elapsedMs),
    run.spend.costUsd !== undefined && costWords(run.spend),
    bytes !== undefined && byteWords(bytes),
  ];
  return (
    <button type="button" className="run-row row pressable" onClick={() => showRun(run.project, run.id)}>
      <span className="grow">
        <strong className="truncate">{title}</strong>
        <span className="faint truncate">{facts.filter(Boolean).join(' · ')}</span>
      </span>
      {run.schedule && <Badge>Scheduled</Badge>}
      {run.branchedFrom && <Badge>Branched</Badge>}
      {run.needsYou > 0 && !run.awaitsPick && runStatus(run) !== 'waiting' && <StatusBadge status="waiting" />}
      {run.contender?.pick && <Badge tone="info">Picked</Badge>}
      {run.awaitsAdding && <Badge tone="info">Kept apart</Badge>}
      {run.pulls && <PullsBadge pulls={run.pulls} />}
      <RunBadge run={run} />
    </button>
  );
}
