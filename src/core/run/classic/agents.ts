import type { RunState } from '../state';
import type { Task } from '../task';

/** A loop with a tracker has one such task for each of its agents. */
export type TrackerAgent = Task & {
  /** The digest of the task lines when its last try began. */
  trackerDigest?: string;
  /** That try left them as they were, so it found nothing to claim. */
  foundNoTask?: boolean;
  /** What its loop's files showed as still to do when it last ended. */
  workLeft?: string[];
  /** From the second round on: the work that its loop was left, and whether that needs a try whatever its tracker says. */
  roundWork?: string[];
  owesTry?: boolean;
};

export function agentsOf({ tasks }: RunState, loop: string): TrackerAgent[] {
  return tasks.filter((task) => task.loop === loop);
}

export function beforeTrackerTry({ trackers }: RunState, task: Task): TrackerAgent {
  return { ...task, trackerDigest: trackers[task.loop]?.digest };
}

/** A note may be just what it lacked to find a task. */
export function afterNote(task: Task): TrackerAgent {
  return { ...task, foundNoTask: undefined };
}
