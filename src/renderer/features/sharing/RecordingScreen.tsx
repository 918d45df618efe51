import { type ReactNode, useEffect, useState } from 'react';
import type { RunRef } from '../../../core/api/desktop';
import { showHome } from '../../store/navigation';
import type { RunView } from '../../store/useRun';
import { Badge } from '../../ui/Status';
import { ReplayBar } from '../replay/ReplayBar';
import { ReplayTerminal } from '../replay/ReplayTerminal';
import { useReplay } from '../replay/useReplay';
import { RunContext } from '../run/context';
import { WayBack } from '../run/WayBack';
import './RecordingScreen.css';

const stay = (): void => undefined;

/** An opened asciicast: one terminal and the playhead. It plays at once. */
export function RecordingScreen({ view, ...ref }: RunRef & { view: RunView }): ReactNode {
  const { state, replay: ofRun, startReplay } = useReplay(view, ref, true);
  // Only the recording's own markers: the rest tell of the run that stands in for it.
  const replay = ofRun && { ...ofRun, markers: ofRun.markers.filter(({ kind }) => kind === 'tool') };
  const [playOnce] = useState(() => startReplay);
  useEffect(playOnce, [playOnce]);
  const [job] = state.jobs;
  return (
    <RunContext value={{ state, ref, replay, openJob: stay, openTask: stay, isReadOnly: true, isFromElsewhere: true }}>
      <div className="run headed">
        <header className="run-header row">
          <WayBack to="Home" onClick={showHome} />
          <h1 className="truncate">{state.spec.title}</h1>
          <Badge>Terminal recording</Badge>
        </header>
        <main className="recording card">{job && <ReplayTerminal job={job} />}</main>
        <ReplayBar />
      </div>
    </RunContext>
  );
}
