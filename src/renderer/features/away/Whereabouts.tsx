import { Server } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RunRef } from '../../../core/api/desktop';
import type { RunSummary } from '../../../core/run/summary';
import { api } from '../../store/api';
import { useBoard } from '../../store/useBoard';
import { Button, QuietButton } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Notice } from '../../ui/Notice';
import { momentWords } from '../../ui/words';
import './Away.css';

/** One of the facts in a list's row. */
export function whereWords({ host, away }: RunSummary): string | undefined {
  if (!away?.lostAt) return host && `on ${host}`;
  return `${away.host} is out of reach since ${momentWords(away.lostAt)}, and the run ${away.isUnsent ? 'waits' : 'goes on there'}`;
}

/** One of the facts in a run's header. */
export function HostFact({ host }: { host: string }): ReactNode {
  return (
    <li title={`Its agents work on ${host}`}>
      <Server />
      <span className="run-host truncate">{host}</span>
    </li>
  );
}

export function OutOfReach({ runRef }: { runRef: RunRef }): ReactNode {
  const away = useBoard().data?.runs.find(({ id }) => id === runRef.run)?.away;
  const [isAsking, setAsking] = useState(false);
  if (!away?.lostAt) return null;
  const { host, lostAt, trouble, isUnsent } = away;
  const outlook = isUnsent
    ? 'The run starts once it has arrived there.'
    : 'The run goes on there, and this window catches up by itself.';
  const actions = (
    <>
      <QuietButton onClick={() => setAsking(true)}>Stop waiting…</QuietButton>
      <Button size="small" act={() => api.away.reconnect()}>
        Try now
      </Button>
    </>
  );
  return (
    <div className="out-of-reach">
      <Notice tone="attention" action={actions}>
        {[`${host} has been out of reach since ${momentWords(lostAt)}.`, outlook, trouble].filter(Boolean).join(' ')}
      </Notice>
      {isAsking && (
        <Dialog title={`Stop waiting for ${host}?`} onClose={() => setAsking(false)}>
          <p className="soft">
            The run comes back as interrupted, with the work that has arrived so far. What it does there from now on is
            not fetched, and its agents there are not stopped.
          </p>
          <div className="dialog-actions">
            <Button onClick={() => setAsking(false)}>Keep waiting</Button>
            <Button variant="primary" data-weighty act={() => api.away.giveUp(runRef)}>
              Stop waiting
            </Button>
          </div>
        </Dialog>
      )}
    </div>
  );
}
