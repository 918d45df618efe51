// How often a forge is asked.
import type { Trouble } from '../../core/run/pulls/model';

const USUAL_MS = 30_000;
const SHORTEST_MS = 100;
const LONGEST_MS = 24 * 3_600_000;
const HOUR_MS = 3_600_000;

export function pollMs(): number {
  const given = Number(process.env.RALPH_STUDIO_POLL_MS);
  return given > 0 ? Math.min(Math.max(given, SHORTEST_MS), LONGEST_MS) : USUAL_MS;
}

/** For a run to which nothing has happened for this long. */
export function pauseAfterQuiet(quietMs: number): number {
  return pollMs() * (quietMs > 24 * HOUR_MS ? 20 : quietMs > HOUR_MS ? 4 : 1);
}

/** A connection comes back by itself, and costs the forge nothing to try. A rate limit names its own end. */
export function pauseAfterTrouble({ kind }: Trouble, failures: number): number {
  if (kind === 'rate-limit') return 0;
  return pollMs() * Math.min(2 ** (failures - 1), kind === 'offline' ? 4 : 16);
}
