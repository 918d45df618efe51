// What follows from each fact. The journal records the answer, so a later change here leaves earlier runs as they were.
import { stageOf } from '../flow/flow';
import { labelOf } from '../proof/proof';
import { conclude, note } from './apply';
import { branch } from './branching';
import { withRound, workPassedOver } from './classic/rounds';
import { answer, resolutionOf, retry } from './commands';
import { afterDelivery } from './deliveries';
import type { Fact, Outcome, RunEvent, Step } from './events';
import { withDestination } from './holds';
import { restarted, withMarks } from './items';
import { runAfterLanding, withDelivery } from './landing';
import { outagesAfter } from './outages';
import { afterStep } from './outcomes';
import { isAmong, together } from './permits';
import { withExcused } from './proving';
import { checksFor, passGate } from './routes';
import { rulingBetween } from './ruling';
import { permitsOf, withBlockQuestion } from './sandbox';
import { type Item, isSettled, itemOf, itemsInScope, type RunState, visitOf, withItem } from './state';
import { isVerified } from './summary';
import { ask, finish, running, skip, toMerge } from './transitions';
import { unchangedQuestion, withWord } from './unchanged';

export interface Judged {
  event: RunEvent;
  state: RunState;
}

/** The journal's line for a fact, with the state that it leads to. */
export function judge(before: RunState | undefined, fact: Fact, seq: number, at: number): Judged {
  const bare: RunEvent = { seq, at, ...fact };
  const noted = note(before, bare);
  const ruling = rulingBetween(noted, consequenceOf(before ?? noted, noted, bare));
  const event = ruling ? { ...bare, ruling } : bare;
  return { event, state: conclude(before, noted, event) };
}

/** The events that these facts make, after those that are there. */
export function judgeAll(
  facts: Fact[],
  at: number,
  past?: { state: RunState; seq: number },
): { events: RunEvent[]; state: RunState } {
  let state = past?.state;
  const events = facts.map((fact, index) => {
    const judged = judge(state, fact, (past?.seq ?? 0) + index + 1, at);
    state = judged.state;
    return judged.event;
  });
  if (!state) throw new Error('The journal is empty');
  return { events, state };
}

/** `state` has the fact noted already. */
function consequenceOf(before: RunState, state: RunState, event: RunEvent): RunState {
  const each = (change: (item: Item) => Item): RunState => ({ ...state, items: state.items.map(change) });
  switch (event.type) {
    case 'run-resumed':
      return resumed(state);
    case 'run-upgraded':
      return {
        ...each((item) => upgraded(state, item, event.works[item.key])),
        version1: undefined,
        tip: state.changes.at(-1)?.after ?? Object.values(event.works)[0]?.work.base,
      };
    case 'run-halted':
      return { ...state, verified: isVerified(state) };
    case 'run-discarded':
      return event.isCleared ? each((item) => (item.branch ? { ...item, branch: undefined } : item)) : state;
    case 'run-branched':
      return branch(state, event);
    case 'delivery-chosen':
      return withDelivery(state, event.deliver);
    case 'loop-completed': {
      const workLeft = workPassedOver(state, event.loop);
      return each((item) =>
        item.loop === event.loop ? { ...finish(item), question: undefined, trouble: undefined, workLeft } : item,
      );
    }
    case 'round-started':
      return withRound(state, event);
    case 'items-listed':
      return withMarks(state, event.loop, event.items);
    case 'items-unticked':
      return each((item) =>
        event.items.includes(item.key)
          ? { ...restarted(state, item), commits: item.commits, changes: item.changes }
          : item,
      );
    case 'waits-skipped':
      return {
        ...each((item) => (item.notBefore ? { ...item, notBefore: undefined } : item)),
        outages: Object.fromEntries(Object.entries(state.outages).filter(([, { until }]) => until === undefined)),
      };
    case 'item-retried':
      return withItem(state, retry(state, itemOf(state, event.item)));
    case 'item-skipped':
      return withItem(state, skip(itemOf(state, event.item)));
    case 'looked-again':
      return withItem({ ...state, outages: {} }, running(itemOf(state, event.item)));
    case 'answered':
      return answered(state, event);
    case 'asked':
      return withItem(state, ask(itemOf(state, event.item), { kind: 'blocked', text: event.message }));
    case 'unchanged-asked':
      return withItem(state, { ...itemOf(state, event.item), status: 'done', question: unchangedQuestion(state) });
    case 'noted':
      return withItem(state, { ...itemOf(state, event.item), foundNoTask: undefined });
    case 'permitted':
      return withPermits(state);
    case 'tests-excused':
      return withExcused(state, event.tests);
    case 'step-started':
      return withItem(state, started(state, itemOf(state, event.item), event.step));
    case 'run-started':
    case 'run-undone':
    case 'run-queued':
    case 'limit-learned':
    case 'pool-taken':
    case 'batch-chosen':
    case 'loop-chosen':
    case 'tracker-read':
    case 'halt-requested':
    case 'items-ticked':
    case 'taken-over':
    case 'warned':
    case 'document-edited':
    case 'turn-attended':
    case 'sandbox-blocked':
    case 'turn-metered':
    case 'turn-charged':
      return state;
    default:
      return ended(state, itemOf(state, event.item), itemOf(before, event.item).step as Step, event, event.at);
  }
}

function resumed(state: RunState): RunState {
  const keepsScope = !itemsInScope(state).every(isSettled);
  const failing = (state.settings.excusesFailing && state.baseline?.failing.map(labelOf)) || [];
  const { excused, items } = failing.length ? withExcused(state, failing) : state;
  return {
    ...state,
    excused,
    onlyLoop: keepsScope ? state.onlyLoop : undefined,
    batch: keepsScope ? state.batch : undefined,
    // The person may have signed in or installed the agent meanwhile. A rate limit still stands.
    outages: Object.fromEntries(Object.entries(state.outages).filter(([, outage]) => outage.until !== undefined)),
    items: items.map((item) => reopened(state, item)),
  };
}

/** Anything may have happened to a worktree meanwhile, so it is prepared again. Its checks may be gone from the settings. */
function reopened(state: RunState, before: Item): Item {
  if (before.status === 'todo' || before.status === 'done') return before;
  const item = { ...before, ready: false, cannotBeShelved: false };
  if (item.phase !== 'check' && item.phase !== 'recheck') return item;
  if (item.question || checksFor(state, item).length > 0) return item;
  const unchecked = { ...item, checks: [], proof: undefined };
  return unchecked.phase === 'recheck' ? { ...unchecked, phase: 'merge' } : passGate(state, unchecked);
}

/** Its work has moved into the run's own folder, and whatever was on its way to landing sets out again. */
function upgraded(state: RunState, item: Item, moved?: Extract<Fact, { type: 'run-upgraded' }>['works'][string]): Item {
  // A run that halted in good order had written its marks.
  if (item.status === 'done') return state.status === 'interrupted' ? item : { ...item, isTicked: true };
  if (state.deliver === 'in-place' || (item.slot === undefined && !moved)) return item;
  const isLanding = item.merge !== undefined || item.conflicts.length > 0;
  return {
    ...(isLanding ? { ...toMerge(item), conflicts: [], evidence: undefined } : item),
    slot: undefined,
    work: moved?.work,
    branch: moved?.branch,
    shelved: moved?.commit,
  };
}

function answered(state: RunState, event: Extract<Fact, { type: 'answered' }>): RunState {
  const item = itemOf(state, event.item);
  const { kind, permissions = [], weakenings = [], options } = item.question ?? {};
  const chosen = item.question && resolutionOf(item.question, event);
  if (kind === 'sandbox') {
    const list = event.accepted ? 'permits' : 'declined';
    const settled = { ...state, outages: {}, [list]: together(state[list], item.question?.permits ?? []) };
    return withPermits(withItem(settled, answer(settled, item, event)));
  }
  if (kind === 'unchanged' && chosen) return withWord(state, chosen, event.text);
  const allowed = event.accepted
    ? { granted: [...state.granted, ...permissions], tolerated: [...state.tolerated, ...weakenings] }
    : { refused: [...state.refused, ...permissions] };
  const allowing = { ...state, ...allowed, outages: kind === 'blocked' ? {} : state.outages };
  const next = withItem(allowing, answer(allowing, item, event));
  if (chosen?.choice === 'excuse') return withExcused(next, chosen.tests);
  if (kind !== 'destination') return next;
  // One answer is for the whole run.
  const items = next.items.map((each): Item => (each.question?.kind === kind ? running(each) : each));
  return withDestination({ ...next, items }, options?.[event.choice ?? -1]?.resolution);
}

/** A question about the sandbox is over once all that it asks for has been allowed, wherever that was done. */
function withPermits(state: RunState): RunState {
  const isAnswered = ({ question }: Item): boolean =>
    question?.kind === 'sandbox' && (question.permits ?? []).every((permit) => isAmong(permitsOf(state), permit));
  if (!state.items.some(isAnswered)) return state;
  const yes = { type: 'answered', accepted: true, text: '' } as const;
  const items = state.items.map((item) => (isAnswered(item) ? answer(state, item, { ...yes, item: item.key }) : item));
  return { ...state, items, outages: {} };
}

function started(state: RunState, item: Item, step: Step): Item {
  if (step.kind === 'prepare') return running(item);
  if (step.kind === 'prove' && !step.isBaseline)
    return { ...item, checks: [], finding: undefined, passedByChance: undefined };
  if (step.kind !== 'turn') return item;
  return {
    ...running(item),
    // A proof names its files, and so outlasts a turn. In place it does not.
    ...(!item.proof?.tree && !stageOf(state.spec.flow, item).readOnly && { checks: [], proof: undefined }),
    visits: item.visits[item.stage] ? item.visits : { ...item.visits, [item.stage]: visitOf(item) },
    trackerDigest: state.trackers[item.loop]?.digest,
    remarksHeard: step.isTakeover || stageOf(state.spec.flow, item).isOpinion ? item.remarksHeard : item.remarks.length,
    blocks: [],
    notBefore: undefined,
    isBeingTakenOver: undefined,
    isAllowed: undefined,
  };
}

function ended(noted: RunState, item: Item, step: Step, outcome: Outcome, at: number): RunState {
  let state = noted;
  if (outcome.type === 'turn-ended' && step.kind === 'turn')
    state = { ...state, outages: outagesAfter(state, step.agent, outcome.failure, at) };
  if (
    outcome.type === 'workspace-ready' &&
    !state.tip &&
    state.deliver === 'merge' &&
    !state.isDeferring &&
    !state.target
  )
    state = { ...state, tip: outcome.work?.base };
  if (outcome.type === 'baseline-found' && state.settings.excusesFailing && !state.excused.length)
    state = withExcused(state, outcome.baseline.failing.map(labelOf));
  if (outcome.type === 'landed') state = runAfterLanding(state, item, outcome.landing);
  const next = afterStep(state, item, step, outcome, at);
  if (!next) throw new Error(`Unknown event "${outcome.type}"`);
  const after = withBlockQuestion(state, item, next, outcome);
  return outcome.type === 'delivered'
    ? afterDelivery(withItem(state, after), after, outcome.items)
    : withItem(state, after);
}
