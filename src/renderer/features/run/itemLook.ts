import { delayOf } from '../../../core/run/chain';
import type { TurnFailure } from '../../../core/run/events';
import { type Item, isActive, type Phase, type RunState, type Session, visitOf, waitOf } from '../../../core/run/state';
import { blockedItems, isItemVerified } from '../../../core/run/summary';
import { isPrivate } from '../../../core/run/work';
import { STATUSES, type Status } from '../../ui/Status';
import { clockWords } from '../../ui/words';
import type { GraphTask } from '../graph/TaskGraph';

export interface Look {
  status: Status;
  note: string;
}

const PHASE_WORDS: Record<Phase, string> = {
  turn: 'Working',
  guard: 'Checking its changes',
  check: 'Checking',
  approve: 'Needs approval',
  commit: 'Committing',
  merge: 'Landing',
  recheck: 'Checking the merge',
  land: 'Landing',
  drop: 'Tidying up',
  deliver: 'Handing over',
};

/** Endings that say nothing about the work. */
const SETBACKS: Partial<Record<TurnFailure['kind'], Look>> = {
  limited: { status: 'paused', note: 'Reached its limit' },
  'over-budget': { status: 'paused', note: 'Used up its budget' },
  'signed-out': { status: 'waiting', note: 'Not signed in' },
  missing: { status: 'waiting', note: 'Not installed' },
};

function plain(status: Status): Look {
  return { status, note: STATUSES[status].word };
}

/** Where an item stands, as a shape and a few words. */
export function itemLook(state: RunState, item: Item): Look {
  if (item.status === 'done') {
    if (isItemVerified(item)) return plain('verified');
    return { status: 'done', note: item.mark ? 'Marked done' : 'Done, not verified' };
  }
  if (item.status !== 'running') return plain(item.status);
  if (!isActive(state.status))
    return plain(state.status === 'interrupted' || state.status === 'stopped' ? state.status : 'paused');

  if (waitOf(state, item)) return plain('waiting');
  if (item.step?.kind === 'prepare' || item.step?.kind === 'setup') return { status: 'running', note: 'Setting up' };
  const delay = delayOf(state, item, state.updatedAt);
  if (delay) return { status: 'paused', note: `Waits until ${clockWords(delay.until)}` };
  const visit = visitOf(item);
  const doing = item.phase === 'commit' && isPrivate(state) ? 'Saving' : PHASE_WORDS[item.phase];
  return { status: 'running', note: doing + (visit > 1 ? `, try ${visit}` : '') };
}

export function graphTasks(state: RunState, items: Item[]): GraphTask[] {
  const blocked = blockedItems(state);
  return items.map((item) => {
    const { id, title, needs } = item;
    return { id, title, needs, ...(blocked.has(item.key) ? plain('blocked') : itemLook(state, item)) };
  });
}

/** An agent's word that it is done is never green. */
export function sessionLook({ kind, status, result, failure, wait, mustFail }: Session): Look {
  if (status === 'running' && wait) return plain('waiting');
  if (status === 'running' || status === 'interrupted') return plain(status);
  if (mustFail && status === 'failed') return { status: 'verified', note: 'Failed, as it had to' };
  if (mustFail) return { status: 'failed', note: 'Passed, but had to fail' };
  if (kind === 'commit' && status === 'failed') return { status, note: 'Refused' };
  if (kind === 'check') return status === 'passed' ? { status: 'verified', note: 'Passed' } : plain('failed');
  if (result?.status === 'question' || failure?.kind === 'denied') return { status: 'waiting', note: 'Asked you' };
  const setback = failure && SETBACKS[failure.kind];
  if (setback) return setback;
  return status === 'passed' ? { status: 'done', note: 'Finished' } : plain('failed');
}
