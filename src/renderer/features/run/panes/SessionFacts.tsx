import type { ReactNode } from 'react';
import type { Session } from '../../../../core/run/state';
import { dollarWords } from '../../../../core/run/words';
import { timerWords } from '../../../ui/words';
import { useRunContext } from '../context';
import { sessionName, sessionPlace, TRIAL_NAMES } from '../sessionWords';
import { sessionLook } from '../taskLook';
import { useNow } from '../useNow';

/** The second line of a pane's header. Where room is short, the task's name gives way first. */
export function SessionFacts({ session, printedAt }: { session: Session; printedAt?: number }): ReactNode {
  const { state, replay } = useRunContext();
  const { task, stage } = sessionPlace(state, session);
  const { status, note } = sessionLook(session);
  const isChore = session.kind === 'setup' || session.kind === 'commit';
  const subject = [isChore && sessionName(session), task].filter(Boolean).join(' · ');
  const words = isChore
    ? [note.toLowerCase()]
    : [
        stage,
        session.trial ? TRIAL_NAMES[session.trial] : `try ${session.visit}`,
        status !== 'running' && note.toLowerCase(),
      ];
  const step = words.filter(Boolean).join(' · ');
  const costUsd = session.usage?.costUsd ?? session.costSoFarUsd;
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
        <span title={session.status === 'running' ? 'What this turn has cost so far' : 'What this turn cost'}>
          {session.usage?.isEstimate && 'about '}
          {dollarWords(costUsd)}
        </span>
      )}
      {session.status === 'running' && !replay && <Silence since={printedAt ?? session.startedAt} />}
    </div>
  );
}

function Silence({ since }: { since: number }): ReactNode {
  const ms = Math.max(0, useNow(useRunContext().state) - since);
  return <span title="Time since the last output">{ms < 2000 ? 'active' : `quiet for ${timerWords(ms)}`}</span>;
}
