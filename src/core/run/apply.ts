// Book-keeping only: what happened is noted, and what was decided on it is taken from the journal.

import { stageOf } from '../flow/flow';
import { hasRun } from '../proof/runs';
import { withEditedDocument } from './documents';
import type { Outcome, RunEvent, Step, Usage } from './events';
import { together } from './permits';
import { isPullCommand } from './pulls/model';
import { notePull } from './pulls/noting';
import { interrupt } from './resume';
import { withRuling } from './ruling';
import { withSpans } from './spans';
import { isActive, type Job, jobIdOf, jobOf, type RunState, taskOf, withTask } from './state';
import { hasPassed, laneOf, type Task, tryNumberOf } from './task';
import { listTasks } from './task-list';
import { inTry, withJudging } from './transitions';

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
  if (isPullCommand(event)) return notePull(before, event, event.at);
  const elapsedMs = before.elapsedMs + (isActive(before.status) ? Math.max(0, event.at - before.updatedAt) : 0);
  const state = { ...before, elapsedMs, updatedAt: event.at };
  /** For an event that can follow a crash. */
  const afresh = (): RunState => ({ ...interrupt(before), updatedAt: event.at });

  switch (event.type) {
    case 'run-resumed': {
      const wasUnconfined = before.wasUnconfined || (before.settings.sandbox !== 'on' && before.jobs.length > 0);
      const spec = { ...before.spec, ...event.spec };
      return {
        ...afresh(),
        spec,
        settings: event.settings,
        status: 'running',
        permits: [],
        wasUnconfined,
        shortage: undefined,
        isTending: event.isTending,
        ...(event.settings.workers && !before.settings.workers && { lastLocalJob: before.jobs.length }),
      };
    }
    case 'permitted':
      return { ...state, permits: together(state.permits, event.permits) };
    case 'sandbox-blocked': {
      const task = taskOf(state, event.item);
      return withTask(state, { ...task, blocks: [...task.blocks, event.block] });
    }
    case 'run-upgraded':
      return { ...afresh(), spec: { ...before.spec, branch: event.branch }, firstJob: before.jobs.length + 1 };
    case 'run-discarded':
      return { ...afresh(), discarded: true, isCleared: state.isCleared || event.isCleared };
    case 'run-branched': {
      // It has no file of the project's to read tasks from or write views to.
      const flow = { ...before.spec.flow, folder: undefined, views: [] };
      const spec = { ...before.spec, flow, branch: event.branch, branchedFrom: event.from };
      return { ...afresh(), spec, firstJob: event.from.session };
    }
    case 'run-queued':
      return { ...state, shortage: event.shortage };
    case 'limit-learned':
      return { ...state, outages: { ...state.outages, [event.agent]: { message: event.message, until: event.until } } };
    case 'pool-taken':
      return { ...state, pool: event.pool, firstJob: state.jobs.length + 1 };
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
    case 'tasks-kept': {
      const [keys, review] = [new Set(event.items), event.isKept ? ('kept' as const) : undefined];
      const halted = afresh();
      return { ...halted, tasks: halted.tasks.map((task) => (keys.has(task.key) ? { ...task, review } : task)) };
    }
    case 'drop-begun':
      return { ...state, dropping: event.drop };
    case 'drop-ended':
      return { ...state, dropping: undefined };
    case 'rival-taken-back':
      return event.change ? { ...state, changes: [...state.changes, event.change] } : state;
    case 'noted': {
      const task = taskOf(state, event.item);
      return withTask(state, { ...task, remarks: [...task.remarks, event.text] });
    }
    case 'taken-over':
      return withTask(state, { ...inTry(taskOf(state, event.item)), isBeingTakenOver: true });
    case 'warned':
      return event.isPassing ? state : { ...state, warnings: [...state.warnings, event.message] };
    case 'items-listed':
      return listTasks(state, event.loop, event.items, event.removed);
    case 'items-ticked': {
      const keys = new Set(event.items);
      return { ...state, tasks: state.tasks.map((task) => (keys.has(task.key) ? { ...task, isTicked: true } : task)) };
    }
    case 'document-edited':
      return withTask(state, withEditedDocument(taskOf(state, event.item), event.text, event.at));
    case 'answered': {
      const task = taskOf(state, event.item);
      const isEdited = event.document && task.question?.document;
      return isEdited ? withTask(state, withEditedDocument(task, event.document ?? '', event.at)) : state;
    }
    case 'step-started':
      return startStep(state, taskOf(state, event.item), event.step, event.at);
    case 'turn-attended':
      return withJob(state, event.item, { interactive: true, wait: event.wait });
    case 'turn-metered':
      return charged(state, taskOf(state, event.item), event.usage);
    case 'job-placed': {
      const { item, placement } = event;
      return withJob(placement.isUnconfined ? { ...state, wasUnconfined: true } : state, item, { placement });
    }
    case 'job-charged': {
      const job = state.jobs[event.session - 1];
      if (!job) throw new Error('There is news of a job that had not started');
      const spentUsd = state.spentUsd + (event.usage.costUsd ?? 0) - (job.usage?.costUsd ?? 0);
      return { ...state, spentUsd, jobs: state.jobs.with(job.id - 1, { ...job, usage: event.usage }) };
    }
    case 'try-rejoined': {
      const seated = withTask(state, { ...taskOf(state, event.item), slot: event.slot, step: event.step });
      return withJob(seated, event.item, { status: 'running', endedAt: undefined });
    }
    case 'turn-charged':
      return withJob(state, event.item, { costSoFarUsd: event.costUsd });
    case 'loop-completed':
    case 'round-started':
    case 'waits-skipped':
    case 'delivery-chosen':
    case 'items-unticked':
    case 'changes-requested':
    case 'tasks-reopened':
    case 'item-retried':
    case 'item-skipped':
    case 'item-withdrawn':
    case 'draft-overdue':
    case 'looked-again':
    case 'tests-excused':
    case 'unchanged-asked':
    case 'asked':
      return state;
    default:
      return endStep(state, taskOf(state, event.item), event, event.at);
  }
}

function begin({ spec, settings, at }: Extract<RunEvent, { type: 'run-started' }>): RunState {
  return {
    spec,
    settings,
    status: 'running',
    tasks: [],
    positions: new Map(),
    jobs: [],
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
    pulls: [],
    verified: false,
    changes: [],
    warnings: [],
    discarded: false,
    startedAt: at,
    updatedAt: at,
    elapsedMs: 0,
  };
}

function withJob(state: RunState, key: string, news: Partial<Job>): RunState {
  const job = jobOf(state, taskOf(state, key));
  if (!job) throw new Error('There is news of a job that had not started');
  return { ...state, jobs: state.jobs.with(job.id - 1, { ...job, ...news }) };
}

/** The run's spend includes what each running try has used so far. */
function charged(state: RunState, task: Task, usage: Usage): RunState {
  const spentUsd = state.spentUsd + (usage.costUsd ?? 0) - (jobOf(state, task)?.usage?.costUsd ?? 0);
  return withJob({ ...state, spentUsd }, task.key, { usage });
}

function startStep(state: RunState, before: Task, step: Step, at: number): RunState {
  const task = { ...before, step };
  switch (step.kind) {
    case 'prepare':
      return withTask(state, { ...task, slot: step.slot });
    case 'setup':
      return openJob(state, task, { kind: step.kind, label: step.command }, at);
    case 'commit':
      return step.session ? openJob(state, task, { kind: step.kind, label: 'git commit' }, at) : withTask(state, task);
    case 'check': {
      const { trial, check } = step;
      const mustFail = (task.phase === 'check' && stageOf(state.spec.flow, task).check?.expect === 'fail') || undefined;
      return openJob(state, task, { kind: step.kind, label: check.command, mustFail, trial }, at);
    }
    case 'turn': {
      const agentTry = { kind: step.kind, label: step.agent, isTakeover: step.isTakeover, before: task.work?.files };
      return openJob(state, { ...task, unsaved: task.work && step.session }, agentTry, at);
    }
    default:
      return withTask(state, task);
  }
}

function openJob(state: RunState, task: Task, own: Partial<Job> & Pick<Job, 'kind' | 'label'>, at: number): RunState {
  const job: Job = {
    id: state.jobs.length + 1,
    item: task.key,
    stage: task.stage,
    tryNumber: tryNumberOf(task),
    slot: laneOf(task),
    startedAt: at,
    status: 'running',
    tools: {},
    ...own,
  };
  return withTask({ ...state, jobs: [...state.jobs, job] }, task);
}

function endStep(before: RunState, task: Task, outcome: Outcome, at: number): RunState {
  const { step } = task;
  if (!step) throw new Error(`"${outcome.type}" ends a step that had not started`);
  const paid = 'usage' in outcome && outcome.usage ? charged(before, task, outcome.usage) : before;
  const state = jobIdOf(step) ? withJob(paid, task.key, { endedAt: at, ...endingOf(outcome) }) : paid;
  const isUnshelved = outcome.type === 'step-blocked' && step.kind === 'shelve';
  const warnings = isUnshelved ? [...state.warnings, outcome.message] : state.warnings;
  const baseline = outcome.type === 'baseline-found' ? outcome.baseline : state.baseline;
  const outer: Step | undefined = 'isWithin' in step ? { kind: 'prove' } : undefined;
  return withTask({ ...state, warnings, baseline }, { ...withFindings(task, step, outcome), step: outer });
}

function withFindings(before: Task, step: Step, outcome: Outcome): Task {
  const { work, leftOut = before.leftOut, setup = before.setup } = outcome;
  const task: Task = { ...before, leftOut, setup };
  if (work) {
    const hasChanged = task.hasChanged || (task.unsaved !== undefined && work.files !== task.work?.files);
    Object.assign(task, { work, unsaved: undefined, hasChanged });
  }
  if (outcome.type === 'workspace-ready') return { ...task, hasHooks: outcome.hasHooks ?? false, setup: outcome.setup };
  if (outcome.type === 'setup-ended' && !('isWithin' in step)) return { ...task, setup: undefined };
  if (outcome.type === 'work-checked') return withJudging(task, { finding: outcome.finding });
  if (outcome.type !== 'check-ended') return task;
  if (step.kind !== 'check') throw new Error('A check ended that had not started');
  if (step.trial) return task;
  const { exitCode, output, tree, isPassed } = outcome;
  return {
    ...task,
    checks: [...task.checks, { ...step.check, session: step.session, exitCode, output, tree, isPassed }],
  };
}

function endingOf(outcome: Outcome): Partial<Job> {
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
