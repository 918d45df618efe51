// Book-keeping only: what happened is noted, and what was decided on it is taken from the journal.
import { stageOf } from '../flow/flow';
import { hasRun } from '../proof/runs';
import { withEditedDocument } from './documents';
import type { Outcome, RunEvent, Step, Usage } from './events';
import { listItems } from './items';
import { together } from './permits';
import { interrupt } from './resume';
import { withRuling } from './ruling';
import { withSpans } from './spans';
import {
  hasPassed,
  type Item,
  isActive,
  itemOf,
  laneOf,
  type RunState,
  type Session,
  sessionIdOf,
  sessionOf,
  visitOf,
  withItem,
} from './state';

/** The state after one more event. The engine, a resume and the window all see a run through this fold. */
export function apply(before: RunState | undefined, event: RunEvent): RunState {
  return conclude(before, note(before, event), event);
}

export function fold(events: RunEvent[], from?: RunState): RunState {
  const state = events.reduce<RunState | undefined>(apply, from);
  if (!state) throw new Error('The journal is empty');
  return state;
}

/** The second half of `apply`. */
export function conclude(before: RunState | undefined, noted: RunState, event: RunEvent): RunState {
  const state = event.ruling ? withRuling(noted, event.ruling) : noted;
  return before ? withSpans(before, state, event) : state;
}

/** The first half of `apply`: the fact alone. */
export function note(before: RunState | undefined, event: RunEvent): RunState {
  if (event.type === 'run-started') return begin(event);
  if (!before) throw new Error('A journal has to begin with the start of its run');
  const elapsedMs = before.elapsedMs + (isActive(before.status) ? Math.max(0, event.at - before.updatedAt) : 0);
  const state = { ...before, elapsedMs, updatedAt: event.at };
  /** For an event that can follow a crash. */
  const afresh = (): RunState => ({ ...interrupt(before), updatedAt: event.at });

  switch (event.type) {
    case 'run-resumed': {
      const wasUnconfined = before.wasUnconfined || (before.settings.sandbox !== 'on' && before.sessions.length > 0);
      const spec = { ...before.spec, ...event.spec };
      return {
        ...afresh(),
        spec,
        settings: event.settings,
        status: 'running',
        permits: [],
        wasUnconfined,
        shortage: undefined,
      };
    }
    case 'permitted':
      return { ...state, permits: together(state.permits, event.permits) };
    case 'sandbox-blocked': {
      const item = itemOf(state, event.item);
      return withItem(state, { ...item, blocks: [...item.blocks, event.block] });
    }
    case 'run-upgraded':
      return { ...afresh(), spec: { ...before.spec, branch: event.branch }, firstSession: before.sessions.length + 1 };
    case 'run-discarded':
      return { ...afresh(), discarded: true, isCleared: state.isCleared || event.isCleared };
    case 'run-branched': {
      // It has no file of the project's to read items from or write views to.
      const flow = { ...before.spec.flow, folder: undefined, views: [] };
      const spec = { ...before.spec, flow, branch: event.branch, branchedFrom: event.from };
      return { ...afresh(), spec, firstSession: event.from.session };
    }
    case 'run-queued':
      return { ...state, shortage: event.shortage };
    case 'limit-learned':
      return { ...state, outages: { ...state.outages, [event.agent]: { message: event.message, until: event.until } } };
    case 'pool-taken':
      return { ...state, pool: event.pool, firstSession: state.sessions.length + 1 };
    case 'batch-chosen':
      return { ...state, batch: event.items };
    case 'loop-chosen':
      return { ...state, onlyLoop: event.loop };
    case 'tracker-read':
      return { ...state, trackers: { ...state.trackers, [event.loop]: event.tracker } };
    case 'halt-requested':
      return { ...state, status: event.how === 'stop' || state.status === 'stopping' ? 'stopping' : 'pausing' };
    case 'run-halted':
      return { ...state, status: event.status };
    case 'run-undone':
      return { ...state, undoneBy: event.commit, discarded: true };
    case 'noted': {
      const item = itemOf(state, event.item);
      return withItem(state, { ...item, remarks: [...item.remarks, event.text] });
    }
    case 'taken-over':
      return withItem(state, { ...itemOf(state, event.item), isBeingTakenOver: true });
    case 'warned':
      return { ...state, warnings: [...state.warnings, event.message] };
    case 'items-listed':
      return listItems(state, event.loop, event.items, event.removed);
    case 'items-ticked': {
      const keys = new Set(event.items);
      return { ...state, items: state.items.map((item) => (keys.has(item.key) ? { ...item, isTicked: true } : item)) };
    }
    case 'document-edited':
      return withItem(state, withEditedDocument(itemOf(state, event.item), event.text, event.at));
    case 'answered': {
      const item = itemOf(state, event.item);
      const isEdited = event.document && item.question?.document;
      return isEdited ? withItem(state, withEditedDocument(item, event.document ?? '', event.at)) : state;
    }
    case 'step-started':
      return startStep(state, itemOf(state, event.item), event.step, event.at);
    case 'turn-attended':
      return withSession(state, event.item, { interactive: true, wait: event.wait });
    case 'turn-metered':
      return charged(state, itemOf(state, event.item), event.usage);
    case 'turn-charged':
      return withSession(state, event.item, { costSoFarUsd: event.costUsd });
    case 'loop-completed':
    case 'round-started':
    case 'waits-skipped':
    case 'delivery-chosen':
    case 'items-unticked':
    case 'item-retried':
    case 'item-skipped':
    case 'looked-again':
    case 'tests-excused':
    case 'unchanged-asked':
    case 'asked':
      return state;
    default:
      return endStep(state, itemOf(state, event.item), event, event.at);
  }
}

function begin({ spec, settings, at }: Extract<RunEvent, { type: 'run-started' }>): RunState {
  return {
    spec,
    settings,
    status: 'running',
    items: [],
    positions: new Map(),
    sessions: [],
    spans: [],
    waits: [],
    round: 1,
    pool: 0,
    trackers: {},
    outages: {},
    granted: [],
    refused: [],
    permits: [],
    declined: [],
    tolerated: [],
    excused: [],
    spentUsd: 0,
    deliver: settings.deliver,
    verified: false,
    changes: [],
    warnings: [],
    discarded: false,
    startedAt: at,
    updatedAt: at,
    elapsedMs: 0,
  };
}

function withSession(state: RunState, key: string, news: Partial<Session>): RunState {
  const session = sessionOf(state, itemOf(state, key));
  if (!session) throw new Error('There is news of a session that had not started');
  return { ...state, sessions: state.sessions.with(session.id - 1, { ...session, ...news }) };
}

/** The run's spend includes what each running turn has used so far. */
function charged(state: RunState, item: Item, usage: Usage): RunState {
  const spentUsd = state.spentUsd + (usage.costUsd ?? 0) - (sessionOf(state, item)?.usage?.costUsd ?? 0);
  return withSession({ ...state, spentUsd }, item.key, { usage });
}

function startStep(state: RunState, before: Item, step: Step, at: number): RunState {
  const item = { ...before, step };
  switch (step.kind) {
    case 'prepare':
      return withItem(state, { ...item, slot: step.slot });
    case 'setup':
      return openSession(state, item, { kind: step.kind, label: step.command }, at);
    case 'commit':
      return step.session
        ? openSession(state, item, { kind: step.kind, label: 'git commit' }, at)
        : withItem(state, item);
    case 'check': {
      const { trial, check } = step;
      const mustFail = (item.phase === 'check' && stageOf(state.spec.flow, item).check?.expect === 'fail') || undefined;
      return openSession(state, item, { kind: step.kind, label: check.command, mustFail, trial }, at);
    }
    case 'turn': {
      const turn = { kind: step.kind, label: step.agent, isTakeover: step.isTakeover, before: item.work?.files };
      return openSession(state, { ...item, unsaved: item.work && step.session }, turn, at);
    }
    default:
      return withItem(state, item);
  }
}

function openSession(
  state: RunState,
  item: Item,
  own: Partial<Session> & Pick<Session, 'kind' | 'label'>,
  at: number,
): RunState {
  const session: Session = {
    id: state.sessions.length + 1,
    item: item.key,
    stage: item.stage,
    visit: visitOf(item),
    slot: laneOf(item),
    startedAt: at,
    status: 'running',
    tools: {},
    ...own,
  };
  return withItem({ ...state, sessions: [...state.sessions, session] }, item);
}

function endStep(before: RunState, item: Item, outcome: Outcome, at: number): RunState {
  const { step } = item;
  if (!step) throw new Error(`"${outcome.type}" ends a step that had not started`);
  const paid = 'usage' in outcome && outcome.usage ? charged(before, item, outcome.usage) : before;
  const state = sessionIdOf(step) ? withSession(paid, item.key, { endedAt: at, ...endingOf(outcome) }) : paid;
  const isUnshelved = outcome.type === 'step-blocked' && step.kind === 'shelve';
  const warnings = isUnshelved ? [...state.warnings, outcome.message] : state.warnings;
  const baseline = outcome.type === 'baseline-found' ? outcome.baseline : state.baseline;
  const outer: Step | undefined = 'isWithin' in step ? { kind: 'prove' } : undefined;
  return withItem({ ...state, warnings, baseline }, { ...withFindings(item, step, outcome), step: outer });
}

function withFindings(before: Item, step: Step, outcome: Outcome): Item {
  const { work, leftOut = before.leftOut, setup = before.setup } = outcome;
  const item: Item = { ...before, leftOut, setup };
  if (work) {
    const hasChanged = item.hasChanged || (item.unsaved !== undefined && work.files !== item.work?.files);
    Object.assign(item, { work, unsaved: undefined, hasChanged: hasChanged || undefined });
  }
  if (outcome.type === 'workspace-ready') return { ...item, hasHooks: outcome.hasHooks, setup: outcome.setup };
  if (outcome.type === 'setup-ended' && !('isWithin' in step)) return { ...item, setup: undefined };
  if (outcome.type === 'work-checked') return { ...item, finding: outcome.finding };
  if (outcome.type !== 'check-ended') return item;
  if (step.kind !== 'check') throw new Error('A check ended that had not started');
  if (step.trial) return item;
  const { exitCode, output, tree, isPassed } = outcome;
  return {
    ...item,
    checks: [...item.checks, { ...step.check, session: step.session, exitCode, output, tree, isPassed }],
  };
}

function endingOf(outcome: Outcome): Partial<Session> {
  switch (outcome.type) {
    case 'turn-ended': {
      const { result, failure, tools, conversation, work } = outcome;
      const status = result && result.status !== 'fail' ? 'passed' : 'failed';
      return { status, result, failure, tools, conversation, after: work?.files };
    }
    case 'check-ended':
      return {
        status: hasPassed(outcome) ? 'passed' : 'failed',
        failed: outcome.failed,
        failedLines: outcome.failedLines,
        tree: outcome.tree,
        // One that never ran to its end has not failed in the way that was wanted.
        ...(!hasRun(outcome) && { mustFail: undefined }),
      };
    case 'step-interrupted':
      return {
        status: 'interrupted',
        conversation: outcome.conversation,
        after: outcome.work?.files,
      };
    default:
      return { status: outcome.type === 'step-blocked' || outcome.type === 'commit-refused' ? 'failed' : 'passed' };
  }
}
