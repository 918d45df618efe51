import type { Trial } from '../../../core/proof/proof';
import { findTask, type Job, type RunState } from '../../../core/run/state';
import { isSettled } from '../../../core/run/task';

/** Their failure sends work back, though its own checks pass. */
const TELLING_TRIALS: (Trial | undefined)[] = ['earlier-tests', 'opinion', 'with-edits'];

/** The checks of the same try as the last one. Where one ran again, only its newest result counts. */
export function lastRound(checks: Job[]): Job[] {
  const last = checks.at(-1);
  const round = checks.filter(
    ({ item, stage, tryNumber }) => item === last?.item && stage === last.stage && tryNumber === last.tryNumber,
  );
  return [...new Map(round.map((check) => [`${check.trial} ${check.label}`, check])).values()];
}

/** The check that says most about how the last round ended: a failure before a pass, and the work before a trial. */
export function tellingCheck(state: RunState, checks: Job[]): Job | undefined {
  const round = lastRound(checks);
  const own = round.filter(({ trial }) => !trial);
  const failed = round.filter(({ status }) => status === 'failed');
  const task = findTask(state, round[0]?.item ?? '');
  const isOpen = task !== undefined && !isSettled(task);
  return (
    failed.find(({ trial }) => !trial) ??
    failed.find(({ trial, id }) => isOpen && TELLING_TRIALS.includes(trial) && id > (own[0]?.id ?? 0)) ??
    own.at(-1) ??
    failed[0] ??
    round.at(-1)
  );
}
