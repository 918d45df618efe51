import type { ReactNode } from 'react';
import { TRIAL_WORDS } from '../../../../core/proof/words';
import type { Job } from '../../../../core/run/state';
import { durationWords } from '../../../../core/run/words';
import { StatusIcon } from '../../../ui/Status';
import { useRunContext } from '../context';
import { jobLook } from '../taskLook';

interface JobLineProps {
  job: Job;
  title: string;
  /** Leaves out how long it took. */
  isBrief?: boolean;
}

/** A job in a list. It opens in its pane. */
export function JobLine({ job, title, isBrief }: JobLineProps): ReactNode {
  const { openJob } = useRunContext();
  const { status, note } = jobLook(job);
  const { id, startedAt, endedAt, failure, trial } = job;
  return (
    <button
      type="button"
      className="side-line row pressable-flush"
      title={failure?.message ?? (trial ? `${TRIAL_WORDS[trial]}: ${job.label}` : 'Show its terminal')}
      onClick={() => openJob(id)}
    >
      <StatusIcon status={status} />
      <span className="grow truncate">{title}</span>
      <span className="faint">
        {note}
        {endedAt !== undefined && !isBrief && ` · ${durationWords(endedAt - startedAt)}`}
      </span>
    </button>
  );
}
