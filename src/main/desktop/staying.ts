// What needs the app to stay in the tray when its window is closed.
import { watchedRuns } from '../pulls/watched';
import { hasScheduleOn } from '../schedules/store';

export interface ReasonToStay {
  /** Completes "Quit while …?" */
  circumstance: string;
  /** What goes on in the tray. */
  inTray: string;
  /** What does not after a quit. */
  afterQuit: string;
}

const REASONS: (ReasonToStay & { holds(home: string): boolean })[] = [
  {
    holds: hasScheduleOn,
    circumstance: 'a schedule is on',
    inTray: 'Your schedules go on running.',
    afterQuit: 'If you quit, schedules will not run until you open Ralph Studio again.',
  },
  {
    holds: (home) => watchedRuns(home).length > 0,
    circumstance: 'a pull request is being watched',
    inTray: 'Your pull requests go on being watched and mended.',
    afterQuit: 'If you quit, pull requests will not be mended until you open Ralph Studio again.',
  },
];

export function reasonsToStay(home: string): ReasonToStay[] {
  return REASONS.filter(({ holds }) => holds(home));
}
