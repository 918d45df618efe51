import { Check, Keyboard } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../../store/api';
import { Button } from '../../ui/Button';
import { LEAVE_KEY } from './typing';
import type { JobRef } from './viewer';

/** Under an interactive try's terminal: whose move it is, and the way to end the try whatever the agent does. */
export function TryBar({
  isAwaited,
  isTakeover,
  ...job
}: JobRef & { isAwaited: boolean; isTakeover?: boolean }): ReactNode {
  return (
    <div className="try-bar row" data-tone={isAwaited ? 'attention' : undefined}>
      <Keyboard />
      <span className="grow truncate">
        {isAwaited ? 'Type your answer above' : 'You can type above'}
        <span className="try-bar-keys"> · {LEAVE_KEY} leaves</span>
      </span>
      <Button
        size="small"
        icon={Check}
        title={isTakeover ? 'Let the agent carry on by itself' : 'End this try, and go on'}
        act={() => api.sessions.finish(job)}
      >
        {isTakeover ? 'Hand back' : 'Finish'}
      </Button>
    </div>
  );
}
