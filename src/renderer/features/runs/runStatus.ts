import type { RunSummary } from '../../../core/run/summary';
import type { Status } from '../../ui/Status';

export function runStatus({
  status,
  queuedFor,
  verified,
  isProven,
  awaitsTyping,
}: Pick<RunSummary, 'status' | 'queuedFor' | 'verified' | 'isProven' | 'awaitsTyping'>): Status {
  if (queuedFor) return 'paused';
  if (status === 'running' && awaitsTyping) return 'waiting';
  if (status === 'pausing' || status === 'stopping') return 'running';
  if (status !== 'done' || !verified) return status;
  return isProven ? 'proven' : 'checked';
}

/** It stands in place of the status of a run whose work the person did not want. */
export function takenBackWord({ undone, discarded, contender }: RunSummary): string | undefined {
  if (undone) return 'Undone';
  if (!discarded) return undefined;
  return contender && !contender.pick ? 'Not picked' : 'Discarded';
}
