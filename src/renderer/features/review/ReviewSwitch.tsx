import { ClipboardCheck, SquareTerminal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { needsYouBesidePulls } from '../../../core/run/pulls/listing';
import { isActive, type RunState } from '../../../core/run/state';
import { summarise } from '../../../core/run/summary';
import { isSettled } from '../../../core/run/task';
import { isWatched, setWatched } from '../../store/navigation';
import { Button } from '../../ui/Button';
import type { Replay } from '../run/context';

export interface ReviewView {
  isShown: boolean;
  isOffered: boolean;
  show: () => void;
  hide: () => void;
}

/**
 * A finished run opens on its review. One that finishes while it is watched stays as it is. Going on for
 * its pull requests alone, which it does unasked, leaves it finished.
 */
export function useReviewView(state: RunState, replay: Replay | undefined, isFromElsewhere: boolean): ReviewView {
  const isFinished = state.isTending === true || (!isActive(state.status) && state.status !== 'waiting');
  const [isWanted, setWanted] = useState(
    () =>
      isFinished &&
      !isFromElsewhere &&
      !isWatched() &&
      state.status !== 'interrupted' &&
      !needsYouBesidePulls(summarise(state)),
  );
  if (isWanted && !isFinished && hasMoreToWatch(state)) setWanted(false);
  const isReplaying = replay !== undefined && !isFromElsewhere;
  const show = (): void => {
    replay?.playhead.setState({ at: replay.end, settledAt: Number.POSITIVE_INFINITY, isPlaying: false });
    setWanted(true);
    setWatched(false);
  };
  return {
    isShown: isWanted && !isReplaying,
    isOffered: (isFinished || isWanted) && !isReplaying,
    show,
    hide: () => {
      setWanted(false);
      setWatched(true);
    },
  };
}

/** Adding finished work to the project, and stopping, need no terminal. */
function hasMoreToWatch({ status, tasks }: RunState): boolean {
  if (status === 'stopping') return false;
  return (
    status === 'waiting' ||
    tasks.some((task) => task.question || (!isSettled(task) && task.status !== 'failed' && !task.queued))
  );
}

/** One button for both ways, so that it keeps the focus. */
export function ReviewSwitch({ isShown, isOffered, show, hide }: ReviewView): ReactNode {
  if (!isOffered) return null;
  return isShown ? (
    <Button className="review-switch" icon={SquareTerminal} title="See how the agents worked" onClick={hide}>
      Terminals
    </Button>
  ) : (
    <Button
      className="review-switch"
      variant="primary"
      icon={ClipboardCheck}
      title="Look over what was done"
      onClick={show}
    >
      Review
    </Button>
  );
}
