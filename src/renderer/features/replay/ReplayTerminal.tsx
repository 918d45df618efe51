import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { messageOf } from '../../../core/problem';
import type { Job } from '../../../core/run/state';
import { Failed } from '../../ui/Placeholder';
import { useReplayContext, useRunContext } from '../run/context';
import { openTerminal } from '../terminal/openTerminal';
import { Projector } from './projector';
import '../terminal/JobTerminal.css';
import './Replay.css';

/** Later than the end of any recording. */
const WHOLE_MS = 2 ** 40;

interface ReplayTerminalProps {
  job?: Job;
  /** Covers the terminal until the pane's first job has started. */
  placeholder?: ReactNode;
  children?: ReactNode;
}

/** A job's screen as it was at the playhead. One terminal serves all the jobs of its pane. */
export function ReplayTerminal({ job, placeholder, children }: ReplayTerminalProps): ReactNode {
  const { project, run } = useRunContext().ref;
  const id = job?.id;
  const ms = useStore(useReplayContext().playhead, ({ at }) =>
    job && job.endedAt === undefined ? Math.max(0, Math.min(at - job.startedAt, WHOLE_MS)) : WHOLE_MS,
  );
  const host = useRef<HTMLDivElement>(null);
  const [projector, setProjector] = useState<Projector>();
  const [error, setError] = useState<string>();

  useEffect(() => {
    const element = host.current;
    if (!element || error !== undefined) return undefined;
    const abort = new AbortController();
    const { signal } = abort;
    void openTerminal(element, signal).then(
      (opened) =>
        opened &&
        setProjector(new Projector(element, opened, { project, run }, signal, (cause) => setError(messageOf(cause)))),
    );
    return () => abort.abort();
  }, [project, run, error]);

  useEffect(() => {
    projector?.show(id === undefined ? undefined : { session: id, ms });
  }, [projector, id, ms]);

  if (error !== undefined) {
    return <Failed title="The recording could not be read" message={error} onRetry={() => setError(undefined)} />;
  }
  return (
    <div className="job-terminal" data-job={id}>
      <div className="job-screen">
        <div ref={host} className="replay-screen" data-vacant={!job} aria-busy />
        {!job && placeholder}
      </div>
      {children}
    </div>
  );
}
