// Runs that deliver to one branch take turns, so that none proves its work on a commit that another is about to replace.
// This only saves work: a delivery moves the branch only from the commit that its proof was on.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunState } from '../../../core/run/state';
import { destinationOf } from '../../../core/run/work';
import { claim, liveClaims, type Release, tokenOf } from '../../system/lock';

const POLL_MS = 100;

export interface Ticket {
  isFirst(): boolean;
  /** Another waits for the same branch. */
  isAwaited(): boolean;
  release: Release;
}

export function takeTicket(home: string, state: RunState): Ticket {
  const folder = join(home, 'landings');
  const branch = tokenOf(`${state.spec.repository?.root}\n${destinationOf(state)}`);
  const own = `${branch}_${Date.now()}_${state.spec.id}`;
  const others = (): string[] =>
    liveClaims(folder).flatMap(({ purpose }) => (purpose.startsWith(branch) && purpose !== own ? purpose : []));
  return {
    release: claim(folder, own),
    isFirst: () => others().every((other) => other > own),
    isAwaited: () => others().length > 0,
  };
}

/** For whatever else moves the branch that a run delivers to. */
export async function betweenLandings<T>(home: string, state: RunState, work: () => Promise<T>): Promise<T> {
  const ticket = takeTicket(home, state);
  try {
    while (!ticket.isFirst()) await sleep(POLL_MS);
    return await work();
  } finally {
    ticket.release();
  }
}
