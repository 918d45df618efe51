// What follows from each fact. The journal records the answer, so a later change here leaves earlier runs as they were.

import { stageOf } from '../flow/flow';
import { labelOf } from '../proof/proof';
import { conclude, note } from './apply';
import { branch } from './branching';
import { afterNote, beforeTrackerTry } from './classic/agents';
import { withCompletion, withRound } from './classic/rounds';
import { answer, resolutionOf, retry } from './commands';
import { afterDelivery } from './deliveries';
import { afterDrop, afterLaterLanding } from './dropping';
import type { Fact, Outcome, RunEvent, Step } from './events';
import { withReopened, withRequest } from './follow-up';
import { withDestination } from './holds';
import { stopped, withWithdrawn } from './issues/withdrawal';
import { runAfterLanding, withDelivery } from './landing';
import { outagesAfter } from './outages';
import { afterStep } from './outcomes';
import { isAmong, together } from './permits';
import { withExcused } from './proving';
import { withPullFor } from './pulls/grouping';
import { afterPullCommand } from './pulls/judging';
import { isPullCommand } from './pulls/model';
import { isOvertaken } from './pulls/moves';
import { findPull, isEnded } from './pulls/pull';
import { checksFor, passGate } from './routes';
import { rulingBetween } from './ruling';
import { permitsOf, withBlockQuestion } from './sandbox';
import { afterStackedStep } from './stack/outcomes';
import { afterLandingBelow, calledOff, joined, withoutStack, withSoundStack } from './stack/places';
import { type RunState, taskOf, tasksInScope, withTask } from './state';
import { isVerified } from './summary';
import { isSettled, type Task, tryNumberOf } from './task';
import { restarted, withMarks } from './task-list';
import { ask, backToMerge, running, skip, toMerge } from './transitions';
import { unchangedQuestion, withWord } from './unchanged';
import type { Version1Task } from './version-1-task';

export interface Judged {
  event: RunEvent;
  state: RunState;
}

/** The journal's line for a fact, with the state that it leads to. */
export function judge(before: RunState | undefined, fact: Fact, seq: number, at: number): Judged {
  const bare: RunEvent = { seq, at, ...fact };
  const noted = note(before, bare);
  const ruling = rulingBetween(noted, withSoundStack(before ?? noted, consequenceOf(before ?? noted, noted, bare)));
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
  const each = (change: (task: Task) => Task): RunState => ({ ...state, tasks: state.tasks.map(change) });
  if (isPullCommand(event)) return afterPullCommand(state, event, event.at);
  switch (event.type) {
    case 'run-resumed':
      // A flow is given anew when the person runs it, and then its task files count again.
      return resumed(withoutStack(event.spec?.flow ? { ...state, isFollowingUp: undefined } : state));
    case 'run-upgraded':
      return {
        ...each((task) => upgraded(state, task, event.works[task.key])),
        version1: undefined,
        tip: state.changes.at(-1)?.after ?? Object.values(event.works)[0]?.work.base,
      };
    case 'run-halted':
      return { ...state, verified: isVerified(state) };
    case 'run-discarded':
      return event.isCleared ? each((task) => (task.branch ? { ...task, branch: undefined } : task)) : state;
    case 'run-branched':
      return branch(state, event);
    case 'delivery-chosen':
      return withDelivery(state, event.deliver);
    case 'changes-requested':
      return withRequest(state, event.comments);
    case 'tasks-reopened':
      return withReopened(state, event.items, event.comments);
    case 'drop-ended':
      return event.isDone && before.dropping ? afterDrop(state, before.dropping) : state;
    case 'loop-completed':
      return withCompletion(state, event.loop);
    case 'round-started':
      return withRound(state, event);
    case 'items-listed':
      return withMarks(state, event.loop, event.items);
    case 'items-unticked':
      return each((task) => (event.items.includes(task.key) ? unticked(state, task) : task));
    case 'item-withdrawn':
      return withWithdrawn(state, taskOf(state, event.item), event.reason);
    case 'draft-overdue':
      return withTask(state, calledOff(taskOf(state, event.item)));
    case 'waits-skipped':
      return {
        ...each((task) => (task.notBefore ? { ...task, notBefore: undefined } : task)),
        outages: Object.fromEntries(Object.entries(state.outages).filter(([, { until }]) => until === undefined)),
      };
    case 'item-retried':
      return withTask(state, retry(state, taskOf(state, event.item)));
    case 'item-skipped':
      return withTask(state, skip(taskOf(state, event.item)));
    case 'looked-again':
      return withTask({ ...state, outages: {} }, running(taskOf(state, event.item)));
    case 'answered':
      return answered(state, event);
    case 'asked':
      return withTask(state, ask(taskOf(state, event.item), { kind: 'blocked', text: event.message }));
    case 'unchanged-asked':
      return withTask(state, { ...taskOf(state, event.item), status: 'done', question: unchangedQuestion(state) });
    case 'noted':
      return withTask(state, afterNote(taskOf(state, event.item)));
    case 'permitted':
      return withPermits(state);
    case 'tests-excused':
      return withExcused(state, event.tests);
    case 'step-started': {
      const needsPull = event.step.kind === 'prepare' || event.step.kind === 'merge';
      const placed = needsPull ? withPullFor(state, taskOf(state, event.item)) : state;
      return withTask(placed, started(placed, taskOf(placed, event.item), event.step));
    }
    case 'run-started':
    case 'run-undone':
    case 'tasks-kept':
    case 'drop-begun':
    case 'rival-taken-back':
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
    case 'job-placed':
    case 'job-charged':
    case 'try-rejoined':
    case 'turn-charged':
      return state;
    default: {
      const next = ended(state, taskOf(state, event.item), taskOf(before, event.item).step as Step, event, event.at);
      const task = taskOf(next, event.item);
      return task.withdrawn ? withTask(next, stopped(task)) : next;
    }
  }
}

/** A pull request that has ended takes no more work. */
function unticked(state: RunState, task: Task): Task {
  const pull = findPull(state, task.pull);
  const own = pull && !isEnded(pull) ? task.pull : undefined;
  return { ...restarted(state, task), pull: own, commits: task.commits, changes: task.changes };
}

function resumed(state: RunState): RunState {
  const keepsScope = state.isTending || !tasksInScope(state).every(isSettled);
  const failing = (state.settings.excusesFailing && state.baseline?.failing.map(labelOf)) || [];
  const { excused, tasks } = failing.length ? withExcused(state, failing) : state;
  return {
    ...state,
    excused,
    onlyLoop: keepsScope ? state.onlyLoop : undefined,
    batch: keepsScope ? state.batch : undefined,
    // The person may have signed in or installed the agent meanwhile. A rate limit still stands.
    outages: Object.fromEntries(Object.entries(state.outages).filter(([, outage]) => outage.until !== undefined)),
    tasks: tasks.map((task) => reopened(state, stopped(task))),
  };
}

/** Anything may have happened to a worktree meanwhile, so it is prepared again. Its checks may be gone from the settings. */
function reopened(state: RunState, before: Task): Task {
  if (before.status === 'todo' || before.status === 'done') return before;
  const task = { ...before, ready: false, cannotBeShelved: false };
  if (task.phase !== 'check' && task.phase !== 'recheck') return task;
  if (task.question || checksFor(state, task).length > 0) return task;
  const unchecked = { ...task, checks: [], proof: undefined };
  return unchecked.phase === 'recheck' ? { ...unchecked, phase: 'merge' } : passGate(state, unchecked);
}

/** Its work has moved into the run's own folder, and whatever was on its way to landing sets out again. */
function upgraded(state: RunState, task: Task, moved?: Extract<Fact, { type: 'run-upgraded' }>['works'][string]): Task {
  // A run that halted in good order had written its marks.
  if (task.status === 'done') return state.status === 'interrupted' ? task : { ...task, isTicked: true };
  if (state.deliver === 'in-place' || (task.slot === undefined && !moved)) return task;
  const isLanding = task.merge !== undefined || task.conflicts.length > 0;
  return {
    ...(isLanding ? { ...toMerge(task), conflicts: [], evidence: undefined } : task),
    slot: undefined,
    work: moved?.work,
    branch: moved?.branch,
    shelved: moved?.commit,
  };
}

function answered(state: RunState, event: Extract<Fact, { type: 'answered' }>): RunState {
  const task = taskOf(state, event.item);
  const { kind, permissions = [], weakenings = [], options } = task.question ?? {};
  const chosen = task.question && resolutionOf(task.question, event);
  if (kind === 'sandbox') {
    const list = event.accepted ? 'permits' : 'declined';
    const settled = { ...state, outages: {}, [list]: together(state[list], task.question?.permits ?? []) };
    return withPermits(withTask(settled, answer(settled, task, event)));
  }
  if (kind === 'unchanged' && chosen) return withWord(state, chosen, event.text);
  const allowed = event.accepted
    ? { granted: [...state.granted, ...permissions], tolerated: [...state.tolerated, ...weakenings] }
    : { refused: [...state.refused, ...permissions] };
  const allowing = { ...state, ...allowed, outages: kind === 'blocked' ? {} : state.outages };
  const next = withTask(allowing, answer(allowing, task, event));
  if (chosen?.choice === 'excuse') return withExcused(next, chosen.tests);
  if (kind !== 'destination') return next;
  // One answer is for the whole run.
  const tasks = next.tasks.map((each): Task => (each.question?.kind === kind ? running(each) : each));
  return withDestination({ ...next, tasks }, options?.[event.choice ?? -1]?.resolution);
}

/** A question about the sandbox is over once all that it asks for has been allowed, wherever that was done. */
function withPermits(state: RunState): RunState {
  const isAnswered = ({ question }: Task): boolean =>
    question?.kind === 'sandbox' && (question.permits ?? []).every((permit) => isAmong(permitsOf(state), permit));
  if (!state.tasks.some(isAnswered)) return state;
  const yes = { type: 'answered', accepted: true, text: '' } as const;
  const tasks = state.tasks.map((task) => (isAnswered(task) ? answer(state, task, { ...yes, item: task.key }) : task));
  return { ...state, tasks, outages: {} };
}

function started(state: RunState, task: Task, step: Step): Task {
  if (step.kind === 'prepare') return running(task);
  if (step.kind === 'merge' && step.isStacking) return joined(state, task, step);
  if (step.kind === 'prove' && !step.isBaseline)
    return { ...task, checks: [], finding: undefined, passedByChance: undefined };
  if (step.kind !== 'turn') return task;
  const begun: Version1Task = {
    ...running(beforeTrackerTry(state, task)),
    // A proof names its files, and so outlasts a try. In place it does not.
    ...(!task.proof?.tree && !stageOf(state.spec.flow, task).readOnly && { checks: [], proof: undefined }),
    tries: task.tries[task.stage] ? task.tries : { ...task.tries, [task.stage]: tryNumberOf(task) },
    remarksHeard: step.isTakeover || stageOf(state.spec.flow, task).isOpinion ? task.remarksHeard : task.remarks.length,
    blocks: [],
    notBefore: undefined,
    isBeingTakenOver: undefined,
    isAllowed: undefined,
  };
  return begun;
}

function ended(noted: RunState, task: Task, step: Step, outcome: Outcome, at: number): RunState {
  if (outcome.type === 'landed' && isOvertaken(noted, task)) return withTask(noted, backToMerge(task));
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
  if (outcome.type === 'landed') state = afterLandingBelow(runAfterLanding(state, task, outcome.landing), task);
  const next = (task.stacked || task.draft ? afterStackedStep : afterStep)(state, task, step, outcome, at);
  if (!next) throw new Error(`Unknown event "${outcome.type}"`);
  const after = withBlockQuestion(state, task, next, outcome);
  if (outcome.type === 'landed') return afterLaterLanding(withTask(state, after), after);
  return outcome.type === 'delivered'
    ? afterDelivery(withTask(state, after), after, outcome.items)
    : withTask(state, after);
}
