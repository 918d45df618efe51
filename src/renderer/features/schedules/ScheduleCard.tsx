import { CirclePause, CirclePlay, Pencil, Play, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Project } from '../../../core/api/models';
import type { ScheduleView } from '../../../core/api/schedules';
import { budgetWords, costWords } from '../../../core/run/words';
import { triggerWords } from '../../../core/schedule/times';
import { entryWords, placeWords, requestWords } from '../../../core/schedule/words';
import { api } from '../../store/api';
import { showRun, watchRun } from '../../store/navigation';
import { Button, IconButton, QuietButton } from '../../ui/Button';
import { Notice } from '../../ui/Notice';
import { Badge, StatusBadge } from '../../ui/Status';
import { momentWords } from '../../ui/words';
import { RunBadge } from '../runs/RunBadge';
import { ScheduleDialog } from './ScheduleDialog';
import './Schedules.css';

const FIRST_ENTRIES = 3;

interface ScheduleCardProps {
  project: Project;
  schedule: ScheduleView;
  onChange: () => void;
  onDelete: () => Promise<void>;
}

function nextWords({ trigger, nextAt, isPaused, hold }: ScheduleView): string | undefined {
  if (isPaused) return undefined;
  if (nextAt === undefined) return 'No time is left';
  if (trigger.kind === 'times') return `Next: ${nextAt <= Date.now() ? 'now' : momentWords(nextAt)}`;
  return hold ? undefined : `Next look: ${momentWords(Math.max(nextAt, Date.now()))}`;
}

export function ScheduleCard({ project, schedule, onChange, onDelete }: ScheduleCardProps): ReactNode {
  const { id, name, trigger, request, budgetUsd, isPaused, hold, trouble, history } = schedule;
  const [isEditing, setEditing] = useState(false);
  const [showsAll, setShowsAll] = useState(false);
  const ref = { project: project.path, schedule: id };
  const what = requestWords(request);
  const facts = [nextWords(schedule), `${budgetWords(budgetUsd)} for each run`, what !== name && what];
  return (
    <article className="schedule card rows" aria-label={name}>
      <div className="schedule-head stack">
        <div>
          <div className="row">
            <h2 className="truncate" title={name}>
              {name}
            </h2>
            {isPaused && <StatusBadge status="paused" />}
            <span className="grow" />
            <QuietButton
              icon={isPaused ? CirclePlay : CirclePause}
              act={() => api.schedules.setPaused({ ...ref, isPaused: !isPaused }).then(onChange)}
            >
              {isPaused ? 'Resume' : 'Pause'}
            </QuietButton>
            <QuietButton icon={Pencil} onClick={() => setEditing(true)}>
              Edit
            </QuietButton>
            <IconButton label="Delete" icon={Trash2} act={onDelete} />
            <Button
              size="small"
              icon={Play}
              disabled={hold !== undefined}
              act={async () => watchRun(project.path, await api.schedules.run(ref))}
            >
              Run now
            </Button>
          </div>
          <p className="soft">{triggerWords(trigger)}</p>
          {schedule.place && <p className="soft prose">{placeWords(schedule.place, momentWords)}</p>}
          <p className="faint prose">{facts.filter(Boolean).join(' · ')}</p>
        </div>
        {hold && <Notice>{`${hold} No other starts until that one has ended.`}</Notice>}
        {trouble && <Notice tone="attention">{`The last look for new issues failed. ${trouble}`}</Notice>}
      </div>
      {history.length === 0 && <p className="schedule-entry faint">It has not run yet.</p>}
      {history.slice(0, showsAll ? undefined : FIRST_ENTRIES).map((entry) => (
        <Entry key={`${entry.at}/${entry.outcome}`} entry={entry} />
      ))}
      {history.length > FIRST_ENTRIES && (
        <button type="button" className="schedule-entry pressable faint" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : `Show ${history.length - FIRST_ENTRIES} more`}
        </button>
      )}
      {isEditing && (
        <ScheduleDialog
          project={project}
          request={request}
          schedule={schedule}
          onSaved={onChange}
          onClose={() => setEditing(false)}
        />
      )}
    </article>
  );
}

function Entry({ entry }: { entry: ScheduleView['history'][number] }): ReactNode {
  const { at, outcome, run, summary, reason } = entry;
  const moment = <span className="schedule-moment faint">{momentWords(at)}</span>;
  if (!summary) {
    return (
      <div className="schedule-entry row">
        {moment}
        <span className="grow soft prose">{reason}</span>
        {run ? (
          <Badge>Deleted</Badge>
        ) : (
          <StatusBadge status={outcome === 'failed' ? 'failed' : 'skipped'}>{entryWords(entry)}</StatusBadge>
        )}
      </div>
    );
  }
  return (
    <button type="button" className="schedule-entry row pressable" onClick={() => showRun(summary.project, summary.id)}>
      {moment}
      <span className="grow truncate">{summary.title}</span>
      {summary.spend.costUsd !== undefined && <span className="faint">{costWords(summary.spend)}</span>}
      <RunBadge run={summary} />
    </button>
  );
}
