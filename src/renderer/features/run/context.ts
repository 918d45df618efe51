import { createContext, useContext } from 'react';
import type { History, Marker } from '../../../core/run/replay';
import type { Span } from '../../../core/run/replay-pace';
import type { RunState } from '../../../core/run/state';
import type { Playhead } from '../replay/playhead';

export interface Replay {
  /** The moment shown, on the journal's clock. `state` is the fold of the journal up to it. */
  at: number;
  /** How many of the journal's events had happened by then. Absent at the very end. */
  events?: number;
  /** The whole run, also what lies after that moment. */
  whole: RunState;
  seek: (at: number) => void;
  /** The last moment that can be shown. */
  end: number;
  markers: Marker[];
  silences: Span[];
  playhead: Playhead;
}

/** What every part of the Run screen shares. */
export interface RunContextValue {
  state: RunState;
  /** Names the run to the API. */
  ref: { project: string; run: string };
  /** Shows a job in its pane. */
  openJob: (id: number) => void;
  /** Shows a task in the side panel, by its key; `undefined` goes back to the list. */
  openTask: (key: string | undefined) => void;
  openedTask?: string;
  /** Shows all that is known of a try. */
  openTry?: (id: number, aspect: 'prompt' | 'result') => void;
  /** Absent where no pull request's card is shown. */
  causes?: History['causes'];
  /** Absent when the run is shown as it is now. */
  replay?: Replay;
  /** No control that acts on the run is shown: in any replay, and so always for a run from elsewhere. */
  isReadOnly: boolean;
  /** It came from a file, so there is no project or repository behind it. */
  isFromElsewhere: boolean;
}

export const RunContext = createContext<RunContextValue | undefined>(undefined);

export function useRunContext(): RunContextValue {
  const value = useContext(RunContext);
  if (!value) throw new Error('This component belongs inside the Run screen');
  return value;
}

export function useReplayContext(): Replay {
  const { replay } = useRunContext();
  if (!replay) throw new Error('This component belongs inside a replay');
  return replay;
}
