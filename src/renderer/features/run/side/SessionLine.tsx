import type { ReactNode } from 'react';
import { TRIAL_WORDS } from '../../../../core/proof/words';
import type { Session } from '../../../../core/run/state';
import { durationWords } from '../../../../core/run/words';
import { StatusIcon } from '../../../ui/Status';
import { useRunContext } from '../context';
import { sessionLook } from '../taskLook';

interface SessionLineProps {
  session: Session;
  title: string;
  /** Leaves out how long it took. */
  isBrief?: boolean;
}

/** A session in a list. It opens in its pane. */
export function SessionLine({ session, title, isBrief }: SessionLineProps): ReactNode {
  const { openSession } = useRunContext();
  const { status, note } = sessionLook(session);
  const { id, startedAt, endedAt, failure, trial } = session;
  return (
    <button
      type="button"
      className="side-line row pressable-flush"
      title={failure?.message ?? (trial ? `${TRIAL_WORDS[trial]}: ${session.label}` : 'Show its terminal')}
      onClick={() => openSession(id)}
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
