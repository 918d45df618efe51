import { Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRunContext } from '../context';
import { countdownWords, type Delay } from '../delays';
import { TryNowButton } from '../TryNowButton';
import { useNow } from '../useNow';

/** Under a terminal whose next try is being held back. */
export function DelayBar({ delay }: { delay: Delay }): ReactNode {
  const now = useNow(useRunContext().state);
  return (
    <div className="try-bar row" data-tone="info">
      <Hourglass />
      <span className="grow truncate" role="timer">
        {countdownWords(delay, Math.min(now, delay.until))}
      </span>
      <TryNowButton />
    </div>
  );
}
