// Version 1 of the journal held facts alone, and their meaning lay in the rules of its release. This folder keeps those
// rules as they were, to give each such fact its ruling. They must never change, and only the journal's reader uses them.
import { stageOf } from '../../flow/flow';
import { conclude, note } from '../apply';
import { afterDelivery } from '../deliveries';
import type { RunEvent, Step } from '../events';
import { canBeRemoved, restarted, withMarks } from '../items';
import { rulingBetween } from '../ruling';
import {
  findItem,
  type Item,
  isSettled,
  itemKey,
  itemOf,
  itemsInScope,
  PROJECT_SLOT,
  type RunState,
  visitOf,
  withItem,
} from '../state';
import { ask, running, skip } from '../transitions';
import { answer, retry } from './commands';
import type { Event, Outcome } from './events';
import { outagesAfter } from './outages';
import { afterStep } from './outcomes';
import { checksFor, finish, passGate } from './routes';

/** Gives a function that turns each line of a journal, in order, into one of version 2. */
export function version1Reader(): (line: object) => RunEvent {
  let state: RunState | undefined;
  return (line) => {
    const old = line as Event;
    const bare = reshaped(state, old);
    const noted = note(state, bare);
    const event = { ...bare, ruling: rulingBetween(noted, consequenceOf(state ?? noted, noted, old)) };
    state = conclude(state, noted, event);
    return event;
  };
}

function reshaped(state: RunState | undefined, event: Event): RunEvent {
  switch (event.type) {
    case 'run-started': {
      const spec = { ...event.spec, branch: `ralph/${event.spec.id}` };
      return { ...event, spec, settings: { ...event.settings, deliver: spec.repository ? 'merge' : 'in-place' } };
    }
    case 'run-branched': {
      const { repository, work: _work, ...rest } = event;
      return { ...rest, branch: repository.branch };
    }
    case 'items-listed': {
      const isGone = (id: string): boolean => canBeRemoved(state && findItem(state, itemKey(event.loop, id)));
      return { ...event, removed: event.removed.filter(isGone) };
    }
    default:
      return event;
  }
}

function consequenceOf(before: RunState, state: RunState, event: Event): RunState {
  const each = (change: (item: Item) => Item): RunState => ({ ...state, items: state.items.map(change) });
  switch (event.type) {
    case 'run-started':
      return { ...state, version1: { setUp: {} } };
    case 'run-resumed':
      return resumed(state, event.edited ?? []);
    case 'run-halted':
      return { ...state, verified: isVerified(state), version1: { setUp: {}, ...state.version1, dirty: event.dirty } };
    case 'run-branched':
      return {
        ...each((item) => branched(state, item, event)),
        // Its branch took the place of the person's.
        target: event.repository.branch,
        outages: {},
        changes: [],
        batch: undefined,
        onlyLoop: undefined,
        version1: { setUp: {} },
      };
    case 'loop-completed':
      return each((item) =>
        item.loop === event.loop ? { ...finish(item), question: undefined, trouble: undefined } : item,
      );
    case 'items-listed':
      return withMarks(state, event.loop, event.items);
    case 'waits-skipped':
      return {
        ...each((item) => (item.notBefore ? { ...item, notBefore: undefined } : item)),
        outages: Object.fromEntries(Object.entries(state.outages).filter(([, { until }]) => until === undefined)),
      };
    case 'item-retried':
      return withItem(state, retry(state, itemOf(state, event.item)));
    case 'item-skipped':
      return withItem(state, skip(itemOf(state, event.item)));
    case 'answered': {
      const item = itemOf(state, event.item);
      const granted = [...state.granted, ...((event.accepted && item.question?.permissions) || [])];
      const tolerated = [...state.tolerated, ...((event.accepted && item.question?.weakenings) || [])];
      const outages = item.question?.kind === 'blocked' ? {} : state.outages;
      return withItem({ ...state, granted, tolerated, outages }, answer(state, item, event));
    }
    case 'asked':
      return withItem(state, ask(itemOf(state, event.item), { kind: 'blocked', text: event.message }));
    case 'step-started':
      return withItem(state, started(state, itemOf(state, event.item), event.step));
    case 'run-undone':
    case 'run-discarded':
    case 'batch-chosen':
    case 'loop-chosen':
    case 'tracker-read':
    case 'halt-requested':
    case 'noted':
    case 'taken-over':
    case 'warned':
    case 'document-edited':
    case 'turn-attended':
    case 'turn-charged':
      return state;
    default:
      return ended(state, itemOf(before, event.item), event, event.at);
  }
}

function resumed(state: RunState, edited: string[]): RunState {
  const keepsScope = !itemsInScope(state).every(isSettled);
  const reopened = (before: Item): Item => {
    if (before.status === 'todo' || before.status === 'done') return before;
    const foreign = before.slot === PROJECT_SLOT ? [...(before.foreign ?? []), ...edited] : before.foreign;
    const item = { ...before, ready: false, cannotBeShelved: false, foreign };
    if (item.phase !== 'check' && item.phase !== 'recheck') return item;
    const unchecked = { ...item, checks: [] };
    if (item.question || checksFor(state, item).length > 0) return unchecked;
    return unchecked.phase === 'recheck' ? { ...unchecked, phase: 'land' } : passGate(state, unchecked);
  };
  return {
    ...state,
    onlyLoop: keepsScope ? state.onlyLoop : undefined,
    batch: keepsScope ? state.batch : undefined,
    outages: Object.fromEntries(Object.entries(state.outages).filter(([, outage]) => outage.until !== undefined)),
    version1: { setUp: state.version1?.setUp ?? {} },
    items: state.items.map(reopened),
  };
}

function branched(state: RunState, item: Item, event: Extract<Event, { type: 'run-branched' }>): Item {
  if (item.key !== event.item) return isSettled(item) || item.phase === 'deliver' ? item : restarted(state, item);
  const cleared = {
    slot: undefined,
    base: undefined,
    backup: undefined,
    guardSnapshot: undefined,
    notBefore: undefined,
  };
  return {
    ...item,
    ...cleared,
    ready: false,
    foreign: [],
    conflicts: [],
    attempts: 0,
    branch: event.work,
    prompt: event.prompt,
  };
}

function started(state: RunState, item: Item, step: Step): Item {
  if (step.kind === 'prepare') return running(item);
  if (step.kind !== 'turn') return item;
  const checks = stageOf(state.spec.flow, item).readOnly ? item.checks : [];
  const visits = { ...item.visits, [item.stage]: visitOf(item) };
  const trackerDigest = state.trackers[item.loop]?.digest;
  return { ...running(item), checks, visits, trackerDigest, notBefore: undefined, isBeingTakenOver: undefined };
}

function ended(noted: RunState, item: Item, outcome: Outcome, at: number): RunState {
  const step = item.step as Step;
  const state = { ...noted };
  if (outcome.type === 'turn-ended' && step.kind === 'turn')
    state.outages = outagesAfter(noted, step.agent, outcome.failure, at);
  if (outcome.type === 'setup-ended')
    state.version1 = { setUp: { ...noted.version1?.setUp, [item.slot ?? 0]: outcome.created } };
  if (outcome.type === 'committed' || outcome.type === 'landed')
    state.changes = [...noted.changes, ...(outcome.landing?.changes ?? [])];
  const after = afterStep(state, { ...item, step: undefined }, step, outcome, at);
  if (!after) throw new Error(`Unknown event "${outcome.type}"`);
  return outcome.type === 'delivered'
    ? afterDelivery(withItem(state, after), after, outcome.items)
    : withItem(state, after);
}

function isVerified({ status, items }: RunState): boolean {
  const worked = items.filter(
    (item) => item.status === 'done' && !item.mark && item.commits.length + item.checks.length > 0,
  );
  const hasPassed = ({ checks }: Item): boolean => checks.length > 0 && checks.every((check) => check.exitCode === 0);
  return status === 'done' && worked.length > 0 && worked.every(hasPassed);
}
