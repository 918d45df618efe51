// Runs that deliver to one branch take turns, so that none proves its work on a commit that another is about to replace.
// This only saves work: a delivery moves the branch only from the commit that its proof was on.
import { join } from 'node:path';
import type { RunState } from '../../../core/run/state';
import { destinationOf } from '../../../core/run/work';
import { claim, liveClaims, type Release, tokenOf } from '../../system/lock';

export interface Ticket {
  isFirst(): boolean;
  release: Release;
}

export function takeTicket(home: string, state: RunState): Ticket {
  const folder = join(home, 'landings');
  const branch = tokenOf(`${state.spec.repository?.root}\n${destinationOf(state)}`);
  const own = `${branch}_${Date.now()}_${state.spec.id}`;
  return {
    release: claim(folder, own),
    isFirst: () => !liveClaims(folder).some(({ purpose }) => purpose.startsWith(branch) && purpose < own),
  };
}
