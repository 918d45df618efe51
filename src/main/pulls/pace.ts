// When a forge is asked less often than usual.
import type { Trouble } from '../../core/run/pulls/model';
import { pollMs } from '../forges/poll-pace';

const HOUR_MS = 3_600_000;

/** For a run to which nothing has happened for this long. */
export function pauseAfterQuiet(quietMs: number): number {
  return pollMs() * (quietMs > 24 * HOUR_MS ? 20 : quietMs > HOUR_MS ? 4 : 1);
}

/** A connection comes back by itself, and costs the forge nothing to try. A rate limit names its own end. */
export function pauseAfterTrouble({ kind }: Trouble, failures: number): number {
  if (kind === 'rate-limit') return 0;
  return pollMs() * Math.min(2 ** (failures - 1), kind === 'offline' ? 4 : 16);
}
