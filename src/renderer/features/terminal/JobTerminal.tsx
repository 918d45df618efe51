import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { messageOf } from '../../../core/problem';
import { Failed } from '../../ui/Placeholder';
import { type JobRef, viewJob } from './viewer';
import './JobTerminal.css';

interface JobTerminalProps extends JobRef {
  isInteractive?: boolean;
  /** Is told when the job last printed, at most once a second. */
  onOutput?: (at: number) => void;
  /** Goes below the terminal. */
  children?: ReactNode;
}

/** One job's output. Its bytes go straight to xterm.js, past React and the stores. */
export function JobTerminal({
  project,
  run,
  session,
  isInteractive = false,
  onOutput,
  children,
}: JobTerminalProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const [error, setError] = useState<string>();
  const noteOutput = useEffectEvent((at: number) => onOutput?.(at));

  useEffect(() => {
    if (!host.current || error !== undefined) return undefined;
    const abort = new AbortController();
    const { signal } = abort;
    viewJob(host.current, { project, run, session }, { isInteractive, onOutput: noteOutput }, signal).catch(
      (cause) => signal.aborted || setError(messageOf(cause)),
    );
    return () => abort.abort();
  }, [project, run, session, isInteractive, error]);

  if (error !== undefined) {
    return <Failed title="The recording could not be read" message={error} onRetry={() => setError(undefined)} />;
  }
  return (
    <div className="job-terminal" data-job={session}>
      <div className="job-screen">
        <div ref={host} />
      </div>
      {children}
    </div>
  );
}
