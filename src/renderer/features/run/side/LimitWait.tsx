import { Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import { agentTitle } from '../../../../core/run/agents';
import { clockWords } from '../../../ui/words';
import { useRunContext } from '../context';
import { countdownWords, delaysOf } from '../delays';
import { TryNowButton } from '../TryNowButton';
import { useNow } from '../useNow';
import './NeedsYou.css';

/** While every agent that could take a try is limited. It asks nothing of the person. */
export function LimitWait(): ReactNode {
  const { state } = useRunContext();
  const now = useNow(state);
  const delay = delaysOf(state, now).find(({ isLimit }) => isLimit);
  if (!delay) return null;
  return (
    <article className="needs-you-card card stack" data-tone="info" aria-label="Waiting for a limit">
      <h2 className="row">
        <Hourglass className="status-icon" />
        <span role="timer">{countdownWords(delay, now)}</span>
      </h2>
      <p className="prose">
        {agentTitle(delay.agent)} is at its limit. The run goes on by itself at {clockWords(delay.until)}, and no try is
        used up.
      </p>
      <TryNowButton />
    </article>
  );
}
