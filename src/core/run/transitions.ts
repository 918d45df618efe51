// An item's changes of status and of phase. Each leaves behind the fields that mean nothing where it arrives.
import type { DoneItem, Item, PlainPhase, Question, RunningItem } from './state';

/** It goes on from where it stands. All that a finished item can do is land again. */
export function running(item: Item): RunningItem {
  const atWork = { status: 'running', question: undefined, trouble: undefined, mark: undefined } as const;
  return item.status === 'done' ? { ...toMerge(item), ...atWork } : { ...item, ...atWork };
}

export function ask(item: Item, question: Question): Item {
  return { ...running(item), status: 'waiting', question, trouble: item.trouble };
}

export function fail(item: Item, trouble: string): Item {
  return { ...running(item), status: 'failed', trouble };
}

export function skip(item: Item): Item & { status: 'skipped' } {
  return { ...running(item), status: 'skipped', trouble: item.trouble };
}

export function finish(item: Item): DoneItem {
  return { ...item, status: 'done', slot: undefined, ready: false, merge: undefined, evidence: undefined };
}

export function toPhase(item: Item, phase: PlainPhase): Item {
  return { ...item, phase, pendingResult: undefined, merge: undefined };
}

/** It sets out to land, and has to wait for its turn. */
export function toMerge(item: Item): Item & { phase: 'merge' } {
  return { ...item, phase: 'merge', pendingResult: undefined, merge: undefined };
}

/** Gives up the item's turn to land. */
export function backToMerge(item: Item): Item {
  return item.merge ? toMerge(item) : item;
}
