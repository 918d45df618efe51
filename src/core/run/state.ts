import type { Baseline, NamedTest, Trial } from '../proof/proof';
import type {
  AgentResult,
  Change,
  Drop,
  HaltStatus,
  Placement,
  Shortage,
  Step,
  ToolCounts,
  TrackerState,
  TryFailure,
  Usage,
  Wait,
} from './events';
import type { Permit } from './permits';
import type { Base, Pull } from './pulls/model';
import type { Deliver, RunSettings, RunSpec } from './spec';
import { type Task, taskKey } from './task';

/** `interrupted` is never journalled: it is how a run looks when its engine died (see `interrupt`). */
export type RunStatus = 'running' | 'pausing' | 'stopping' | 'interrupted' | HaltStatus;

export interface RunState {
  spec: RunSpec;
  settings: RunSettings;
  status: RunStatus;
  tasks: Task[];
  /** A task's position in `tasks`, by key. */
  positions: ReadonlyMap<string, number>;
  /** A job's id is its position plus one. */
  jobs: Job[];
  /** The landings, and the waits that are over. */
  spans: Span[];
  /** The waits that still last. */
  waits: Span[];
  /** Agents that cannot work just now. */
  outages: Record<string, Outage>;
  /** Tool permissions that the person granted during the run, and those that they refused. */
  granted: string[];
  refused: string[];
  /** What they have let through the sandbox since the run last started, and what they have not in all of it. */
  permits: Permit[];
  declined: Permit[];
  /** An earlier sitting had no sandbox, or a worker had none. */
  wasUnconfined?: boolean;
  /** The changes to tests that the person has allowed, by id. */
  tolerated: string[];
  baseline?: Baseline;
  /** The tests that may go on failing, by label. */
  excused: string[];
  /** As far as it is known, with what the running tries have used. */
  spentUsd: number;
  deliver: Deliver;
  /** The person's branch, if they have chosen another than the run began on. */
  target?: string;
  /** Their repository was busy, so work lands on the run's branch for now. */
  isDeferring?: boolean;
  /** The person's branch as the run last left it, or first found it. */
  tip?: string;
  /** What its pull requests start from. */
  base?: Base;
  pulls: Pull[];
  /** Its last sitting is only for its pull requests, and has neither the task files nor their tasks. */
  isTending?: boolean;
  /** Decided when it halts. */
  verified: boolean;
  /** Earlier jobs ran in other folders, so their conversations cannot go on. */
  firstJob?: number;
  /** The jobs up to this one are from before it was given workers. */
  lastLocalJob?: number;
  /** Which set of the project's worktrees it works in. Runs that go at once each have their own. */
  pool: number;
  shortage?: Shortage;
  /** When set, only these tasks start. */
  batch?: string[];
  /** When set, only this loop runs. */
  onlyLoop?: string;
  round: number;
  /** By loop, for those that work from one. */
  trackers: Record<string, TrackerState>;
  /** Under version 1: what was uncommitted in the project folder at the halt, and what set-up made in each worktree. */
  version1?: { dirty?: string[]; setUp: Record<number, string[]> };
  /** Everything that reached the person's branch, in order. */
  changes: Change[];
  warnings: string[];
  undoneBy?: string;
  /** It has begun and not ended. */
  dropping?: Drop;
  /** It had done all its tasks, and goes on only for what the review asked. What its task files gained since is not its work. */
  isFollowingUp?: boolean;
  discarded: boolean;
  /** It was not only closed: the work on its own branches was thrown away. */
  isCleared?: boolean;
  startedAt: number;
  updatedAt: number;
  /** Time spent running, up to `updatedAt`. */
  elapsedMs: number;
}

/** A landing, or a wait: for the person, for a limit to be lifted, or before a retry. */
export interface Span {
  kind: 'landing' | 'person' | 'limit' | 'retry';
  item: string;
  slot: number;
  startedAt: number;
  endedAt?: number;
}

export interface Outage {
  message: string;
  /** Absent when only the person can mend it. */
  until?: number;
}

export interface Job {
  id: number;
  kind: 'turn' | 'check' | 'setup' | 'commit';
  item: string;
  stage: string;
  tryNumber: number;
  slot: number;
  /** The agent's name, or the command. */
  label: string;
  startedAt: number;
  endedAt?: number;
  /** For a try, `passed` only means that it gave a result; the checks judge the work. */
  status: 'running' | 'passed' | 'failed' | 'interrupted';
  /** The agent ran in its own interface, with the person there. */
  interactive?: boolean;
  /** Counts only while it is running (see `waitOf`). */
  wait?: Wait;
  result?: AgentResult;
  failure?: TryFailure;
  usage?: Usage;
  /** In stored runs, which have `usage` only once the try has ended. */
  costSoFarUsd?: number;
  /** A check whose stage wants it to fail. */
  mustFail?: boolean;
  /** A check that is not on the work itself. */
  trial?: Trial;
  /** A check's tests that failed. */
  failed?: NamedTest[];
  failedLines?: string;
  tools: ToolCounts;
  /** The agent's own id for the conversation, by which it can be resumed. */
  conversation?: string;
  /** The person took an earlier try's conversation over in this one. */
  isTakeover?: boolean;
  /** A failed check: the git tree that it met. */
  tree?: string;
  /** A try in a worktree: snapshots of the files. */
  before?: string;
  after?: string;
  placement?: Placement;
}

export function findTask(state: RunState, key: string): Task | undefined {
  return state.tasks[state.positions.get(key) ?? -1];
}

export function taskOf(state: RunState, key: string): Task {
  const task = findTask(state, key);
  if (!task) throw new Error(`The run has no task "${key}"`);
  return task;
}

export function withTask(state: RunState, task: Task): RunState {
  return { ...state, tasks: state.tasks.with(state.positions.get(task.key) ?? state.tasks.length, task) };
}

/** The job that the task is at work in. */
export function jobOf(state: RunState, { step }: Task): Job | undefined {
  return state.jobs[(jobIdOf(step) ?? 0) - 1];
}

export function jobIdOf(step: Step | undefined): number | undefined {
  return step && 'session' in step ? step.session : undefined;
}

export function lastTryOf({ jobs }: RunState, { key }: Task): Job | undefined {
  return jobs.findLast((each) => each.kind === 'turn' && each.item === key);
}

/** What the task's interactive try is waiting for, if anything. */
export function waitOf(state: RunState, task: Task): Wait | undefined {
  return jobOf(state, task)?.wait;
}

export function prerequisitesOf(state: RunState, task: Task): Task[] {
  return task.needs.flatMap((id) => findTask(state, taskKey(task.loop, id)) ?? []);
}

export function isActive(status: RunStatus): boolean {
  return status === 'running' || status === 'pausing' || status === 'stopping';
}

/** The task, then the one that it came from, and so on. */
export function lineageOf(state: RunState, task: Task): Task[] {
  const lineage = new Set([task]);
  for (const each of lineage) if (each.origin) lineage.add(findTask(state, each.origin) ?? each);
  return [...lineage];
}

/** The tasks that this sitting is meant for: all of them, unless it is held to a batch or a loop. */
export function tasksInScope({ tasks, batch, onlyLoop }: RunState): Task[] {
  return tasks.filter((task) => (batch?.includes(task.key) ?? true) && (onlyLoop ?? task.loop) === task.loop);
}
