// Version 1 of the journal held facts alone, and their meaning lay in the rules of its release. This folder keeps those
// rules as they were, to give each such fact its ruling. They must never change, and only the journal's reader uses them.
import { stageOf } from '../../flow/flow';
import { conclude, note } from '../apply';
import { beforeTrackerTry } from '../classic/agents';
import { afterDelivery } from '../deliveries';
import type { RunEvent, Step } from '../events';
import { rulingBetween } from '../ruling';
import { findTask, type RunState, taskOf, tasksInScope, withTask } from '../state';
import { isSettled, PROJECT_SLOT, taskKey, tryNumberOf } from '../task';
import { canBeRemoved, restarted, withMarks } from '../task-list';
import { ask, inTry, running, skip, toLand } from '../transitions';
import type { Version1Task as Task } from '../version-1-task';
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
      const isGone = (id: string): boolean => canBeRemoved(state && findTask(state, taskKey(event.loop, id)));
      return { ...event, removed: event.removed.filter(isGone) };
    }
    default:
      return event;
  }
}

function consequenceOf(before: RunState, state: RunState, event: Event): RunState {
  const each = (change: (task: Task) => Task): RunState => ({ ...state, tasks: state.tasks.map(change) });
  switch (event.type) {
    case 'run-started':
      return { ...state, version1: { setUp: {} } };
    case 'run-resumed':
      return resumed(state, event.edited ?? []);
    case 'run-halted':
      return { ...state, verified: isVerified(state), version1: { setUp: {}, ...state.version1, dirty: event.dirty } };
    case 'run-branched':
      return {
        ...each((task) => branched(state, task, event)),
        // Its branch took the place of the person's.
        target: event.repository.branch,
        outages: {},
        changes: [],
        batch: undefined,
        onlyLoop: undefined,
        version1: { setUp: {} },
      };
    case 'loop-completed':
      return each((task) =>
        task.loop === event.loop ? { ...finish(task), question: undefined, trouble: undefined } : task,
      );
    case 'items-listed':
      return withMarks(state, event.loop, event.items);
    case 'waits-skipped':
      return {
        ...each((task) => (task.notBefore ? { ...task, notBefore: undefined } : task)),
        outages: Object.fromEntries(Object.entries(state.outages).filter(([, { until }]) => until === undefined)),
      };
    case 'item-retried':
      return withTask(state, retry(state, taskOf(state, event.item)));
    case 'item-skipped':
      return withTask(state, skip(taskOf(state, event.item)));
    case 'answered': {
      const task = taskOf(state, event.item);
      const granted = [...state.granted, ...((event.accepted && task.question?.permissions) || [])];
      const tolerated = [...state.tolerated, ...((event.accepted && task.question?.weakenings) || [])];
      const outages = task.question?.kind === 'blocked' ? {} : state.outages;
      return withTask({ ...state, granted, tolerated, outages }, answer(state, task, event));
    }
    case 'asked':
      return withTask(state, ask(taskOf(state, event.item), { kind: 'blocked', text: event.message }));
    case 'step-started':
      return withTask(state, started(state, taskOf(state, event.item), event.step));
    case 'run-undone':
    case 'tasks-kept':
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
      return ended(state, taskOf(before, event.item), event, event.at);
  }
}

function resumed(state: RunState, edited: string[]): RunState {
  const keepsScope = !tasksInScope(state).every(isSettled);
  const reopened = (before: Task): Task => {
    if (before.status === 'todo' || before.status === 'done') return before;
    const foreign = before.slot === PROJECT_SLOT ? [...(before.foreign ?? []), ...edited] : before.foreign;
    const task = { ...before, ready: false, cannotBeShelved: false, foreign };
    if (task.phase !== 'check' && task.phase !== 'recheck') return task;
    const unchecked = { ...task, checks: [] };
    if (task.question || checksFor(state, task).length > 0) return unchecked;
    return unchecked.phase === 'recheck' ? toLand(unchecked) : passGate(state, unchecked);
  };
  return {
    ...state,
    onlyLoop: keepsScope ? state.onlyLoop : undefined,
    batch: keepsScope ? state.batch : undefined,
    outages: Object.fromEntries(Object.entries(state.outages).filter(([, outage]) => outage.until !== undefined)),
    version1: { setUp: state.version1?.setUp ?? {} },
    tasks: state.tasks.map(reopened),
  };
}

function branched(state: RunState, task: Task, event: Extract<Event, { type: 'run-branched' }>): Task {
  if (task.key !== event.item) return isSettled(task) || task.phase === 'deliver' ? task : restarted(state, task);
  const cleared = {
    slot: undefined,
    base: undefined,
    backup: undefined,
    guardSnapshot: undefined,
    notBefore: undefined,
  };
  return {
    ...inTry(task),
    ...cleared,
    ready: false,
    foreign: [],
    conflicts: [],
    retries: 0,
    branch: event.work,
    prompt: event.prompt,
  };
}

function started(state: RunState, task: Task, step: Step): Task {
  if (step.kind === 'prepare') return running(task);
  if (step.kind !== 'turn') return task;
  const checks = stageOf(state.spec.flow, task).readOnly ? task.checks : [];
  const tries = { ...task.tries, [task.stage]: tryNumberOf(task) };
  return {
    ...running(beforeTrackerTry(state, task)),
    checks,
    tries,
    notBefore: undefined,
    isBeingTakenOver: undefined,
  };
}

function ended(noted: RunState, task: Task, outcome: Outcome, at: number): RunState {
  const step = task.step as Step;
  const state = { ...noted };
  if (outcome.type === 'turn-ended' && step.kind === 'turn')
    state.outages = outagesAfter(noted, step.agent, outcome.failure, at);
  if (outcome.type === 'setup-ended')
    state.version1 = { setUp: { ...noted.version1?.setUp, [task.slot ?? 0]: outcome.created } };
  if (outcome.type === 'committed' || outcome.type === 'landed')
    state.changes = [...noted.changes, ...(outcome.landing?.changes ?? [])];
  const after = afterStep(state, { ...task, step: undefined }, step, outcome, at);
  if (!after) throw new Error(`Unknown event "${outcome.type}"`);
  return outcome.type === 'delivered'
    ? afterDelivery(withTask(state, after), after, outcome.items)
    : withTask(state, after);
}

function isVerified({ status, tasks }: RunState): boolean {
  const worked = tasks.filter(
    (task) => task.status === 'done' && !task.mark && task.commits.length + task.checks.length > 0,
  );
  const hasPassed = ({ checks }: Task): boolean => checks.length > 0 && checks.every((check) => check.exitCode === 0);
  return status === 'done' && worked.length > 0 && worked.every(hasPassed);
}
