import type { ReactNode } from 'react';
import type { Job } from '../../../../core/run/state';
import { dollarWords } from '../../../../core/run/words';
import { timerWords } from '../../../ui/words';
import { useRunContext } from '../context';
import { jobName, jobPlace, TRIAL_NAMES } from '../jobWords';
import { jobLook } from '../taskLook';
import { useNow } from '../useNow';

/** The second line of a pane's header. Where room is short, the task's name gives way first. */
export function JobFacts({ job, printedAt }: { job: Job; printedAt?: number }): ReactNode {
  const { state, replay } = useRunContext();
  const { task, stage } = jobPlace(state, job);
  const { status, note } = jobLook(job);
  const isChore = job.kind === 'setup' || job.kind === 'commit';
  const subject = [isChore && jobName(state, job), task].filter(Boolean).join(' · ');
  const words = isChore
    ? [note.toLowerCase()]
    : [stage, job.trial ? TRIAL_NAMES[job.trial] : `try ${job.tryNumber}`, status !== 'running' && note.toLowerCase()];
  const worker =
    job.placement &&
    (job.placement.worker ? `on ${job.placement.worker}` : status === 'running' && 'waiting for a worker');
  const step = [...words, worker].filter(Boolean).join(' · ');
  const costUsd = job.usage?.costUsd ?? job.costSoFarUsd;
  return (
    <div className="pane-facts row faint">
      <span className="row grow pane-subject" title={[subject, step].filter(Boolean).join(' · ')}>
        {subject && <span className="truncate">{subject}</span>}
        <span className="truncate">
          {subject && '\u00a0· '}
          {step}
        </span>
      </span>
      {costUsd !== undefined && (
        <span title={job.status === 'running' ? 'What this try has cost so far' : 'What this try cost'}>
          {job.usage?.isEstimate && 'about '}
          {dollarWords(costUsd)}
        </span>
      )}
      {job.status === 'running' && !replay && <Silence since={printedAt ?? job.startedAt} />}
    </div>
  );
}

function Silence({ since }: { since: number }): ReactNode {
  const ms = Math.max(0, useNow(useRunContext().state) - since);
  return <span title="Time since the last output">{ms < 2000 ? 'active' : `quiet for ${timerWords(ms)}`}</span>;
}
