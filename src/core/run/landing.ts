// From an item's commit to the person's branch.
import type { Deliver, Landing, Outcome } from './events';
import { checksFor, sendToMend, toLanding, wrapUp } from './routes';
import { type Item, isActive, isSettled, type RunState } from './state';
import { finish, running, toMerge } from './transitions';
import { withFinalProof } from './unchanged';
import { hasQueue, resolvedAs } from './work';

export function afterRefusal(
  state: RunState,
  item: Item,
  { cause, output }: Extract<Outcome, { type: 'commit-refused' }>,
): Item {
  const isFirst = !item.refusals.includes(cause);
  const refusals = [...item.refusals, cause];
  // A person would commit again once a formatter has done its work, and try the usual form of a message.
  if (cause === 'mended' && isFirst) return { ...item, refusals };
  if (cause === 'message' && isFirst && !item.isConventional) return { ...item, refusals, isConventional: true };
  if (cause === 'message') {
    const reason = 'Git refused the commit message. Give a whole one that passes as "commit_message"';
    return sendToMend(state, item, { reason, output, isAboutMessage: true });
  }
  const reason = cause === 'markers' ? 'The merge conflict is not resolved' : 'Git refused the commit';
  return sendToMend(state, item, { reason, output });
}

/** Nothing lands on a proof about other files. */
export function afterMerge(
  state: RunState,
  item: Item,
  { head, target, isProved }: Extract<Outcome, { type: 'merged' }>,
): Item {
  const merged = { ...toMerge(item), merge: { head, target }, phase: 'recheck' as const };
  if (isProved) return toLanding(state, merged);
  return checksFor(state, merged).length ? merged : toLanding(state, { ...merged, proof: undefined });
}

export function afterLanding(state: RunState, item: Item, { branch, commits, changes, stat }: Landing): Item {
  const isApart = branch === state.spec.branch && commits.length + resolvedAs(item, 'copy').length > 0;
  const isRepeat = item.queued !== undefined;
  const landed: Item = {
    ...item,
    // Landing again replaces what the run's own branch had.
    commits: isRepeat ? commits : [...item.commits, ...commits],
    changes: isRepeat ? changes : [...item.changes, ...changes],
    stat: stat || item.stat,
    branch: undefined,
    shelved: undefined,
    queued: isApart
      ? (item.queued ?? state.items.reduce((last, each) => Math.max(last, each.queued ?? 0), 0) + 1)
      : undefined,
    work: isApart ? item.work : undefined,
  };
  const proved = withFinalProof(state, landed, item.hasCommitted || commits.length ? item.merge?.head : undefined);
  return isRepeat ? finish(proved) : wrapUp(state, proved);
}

/** What a landing means for the run as a whole. */
export function runAfterLanding(state: RunState, item: Item, { branch, changes }: Landing): RunState {
  const tip = item.merge?.head;
  if (branch !== state.spec.branch) return { ...state, tip, changes: [...state.changes, ...changes] };
  return state.deliver === 'merge' ? { ...state, isDeferring: true } : state;
}

export function deliveryRefusal(state: RunState, deliver: Deliver): string | undefined {
  if (isActive(state.status)) return 'This run is still going. Wait for it to end, or pause it first.';
  if (deliver === state.deliver) return state.status === 'done' ? 'Its work is where it belongs already.' : undefined;
  if (state.deliver === 'in-place') return 'This run works in the project folder, and has to end there.';
  if (deliver !== 'in-place') return undefined;
  const hasWork =
    hasQueue(state) ||
    state.items.some(({ work, unsaved }) => unsaved || (work && (work.commits.length || work.files !== work.start)));
  return hasWork
    ? 'This run has work in a copy of the project. Finish or discard it, then start one in place.'
    : undefined;
}

/** With `merge`, each item on the run's branch sets out to land again, on the person's. */
export function withDelivery(state: RunState, deliver: Deliver): RunState {
  const moved = (item: Item): Item => {
    if (deliver === 'in-place') return { ...item, slot: undefined, ready: false, work: undefined, setup: undefined };
    const isDue = deliver === 'merge' && item.queued !== undefined && item.status === 'done';
    return isDue ? running(item) : item;
  };
  return { ...state, deliver, isDeferring: undefined, items: state.items.map(moved) };
}

/** Finished work is on the run's branch only because the person's repository was busy. */
export function owesDelivery({ deliver, items }: RunState): boolean {
  return deliver === 'merge' && items.some((item) => item.queued && item.status === 'done');
}

/** The first of the items that have to land again. They keep their order, and nothing else works meanwhile. */
export function firstInQueue({ items }: RunState): Item | undefined {
  const due = items.filter((item) => item.queued !== undefined && !isSettled(item) && item.phase !== 'deliver');
  return due.sort((a, b) => (a.queued ?? 0) - (b.queued ?? 0))[0];
}
