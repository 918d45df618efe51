import type { Check } from '../flow/checks';
import type { Baseline, Doubt, Finding, NamedTest, Proof, Trial } from '../proof/proof';
import type {
  AgentResult,
  Change,
  Commit,
  Deliver,
  Document,
  HaltStatus,
  LeftOut,
  Option,
  Resolution,
  RunSettings,
  RunSpec,
  Shortage,
  Step,
  TaskSpec,
  ToolCounts,
  TrackerState,
  TryFailure,
  Usage,
  Wait,
  Work,
} from './events';
import type { Block, Permit } from './permits';

/** `interrupted` is never journalled: it is how a run looks when its engine died (see `interrupt`). */
export type RunStatus = 'running' | 'pausing' | 'stopping' | 'interrupted' | HaltStatus;

/** Slot 0 is the project folder, for work in place. Every other slot is a worktree. */
export const PROJECT_SLOT = 0;

export interface RunState {
  spec: RunSpec;
  settings: RunSettings;
  status: RunStatus;
  tasks: Task[];
  /** A task's position in `tasks`, by key. */
  positions: ReadonlyMap<string, number>;
  /** A session's id is its position plus one. */
  sessions: Session[];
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
  /** An earlier sitting had no sandbox. */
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
  /** Decided when it halts. */
  verified: boolean;
  /** Earlier sessions ran in other folders, so their conversations cannot go on. */
  firstSession?: number;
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
  discarded: boolean;
  /** It was not only closed: the work on its own branches was thrown away. */
  isCleared?: boolean;
  startedAt: number;
  updatedAt: number;
  /** Time spent running, up to `updatedAt`. */
  elapsedMs: number;
}

/** A landing, or a wait: for the person, for a limit to be lifted, or between attempts. */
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

export interface Question {
  kind:
    | 'agent'
    | 'approval'
    | 'choice'
    | 'limit'
    | 'stalled'
    | 'weakened'
    | 'permission'
    | 'blocked'
    | 'edits'
    | 'left-out'
    | 'destination'
    | 'cannot-check'
    | 'failing'
    | 'flaky'
    | 'needs-edits'
    | 'sandbox'
    | 'unchanged';
  text: string;
  output?: string;
  permissions?: string[];
  permits?: Permit[];
  /** By id. */
  weakenings?: string[];
  /** With `weakened`: each test before and after, the agent's reason, and the whole change to tests and settings. */
  doubts?: Doubt[];
  reason?: string;
  patch?: string;
  document?: Document;
  options?: (Option & { resolution?: Resolution })[];
}

/** What one stage's try came to. Later stages, later loops and the person read it. */
export interface Note extends AgentResult {
  stage: string;
  /** The output of a check that had to fail. */
  expectedFailure?: string;
}

/** Why a task was sent back, for the person (`reason`) and for the next prompt (both). */
export interface Evidence {
  reason: string;
  output: string;
  /** Only the commit's message was at fault. */
  isAboutMessage?: boolean;
  /** The sessions of the checks that failed. */
  logs?: number[];
}

export interface CheckResult extends Check {
  session: number;
  exitCode?: number;
  output: string;
  tree?: string;
  /** Where that is not what its exit code says. */
  isPassed?: boolean;
}

/** What one try said of its work. */
export interface Account {
  stage: string;
  summary?: string;
  message?: string;
  hasChanged?: boolean;
  /** The message was written to pass a hook, so nothing is added to it. */
  isExact?: boolean;
}

/** One task of a run. Its status and its phase each decide which further fields it has. The rest outlasts both. */
export type Task = Identity &
  Progress &
  Dealings &
  Seat &
  Checking &
  Committing &
  Arrival &
  ((Unfinished & Place) | (Done & (Place | Landed)));

export type RunningTask = Extract<Task, { status: 'running' }>;
export type DoneTask = Extract<Task, { status: 'done' }>;
export type Phase = Task['phase'];

/** Each member of `Union` has none of the `Fields` that it does not name. They can be read without narrowing. */
type Only<Fields extends string, Union> = Union extends unknown
  ? Union & { [Field in Exclude<Fields, keyof Union>]?: undefined }
  : never;

/** `trouble` is why it failed. It outlasts the failure until the task works again. */
type Standing<Union> = Only<'question' | 'trouble' | 'mark', Union>;

type Unfinished = Standing<
  | { status: 'todo' }
  | { status: 'running' }
  | { status: 'waiting'; question: Question; trouble?: string }
  | { status: 'failed'; trouble: string }
  | ({ status: 'skipped'; trouble?: string } & Pick<TaskSpec, 'mark'>)
>;

/** The question is whether it is right that nothing was changed. */
type Done = { status: 'done'; question?: Question; trouble?: string } & Pick<TaskSpec, 'mark'>;

/** The phases that can begin with nothing of their own. */
export type PlainPhase = 'turn' | 'check' | 'approve' | 'commit' | 'drop' | 'deliver';

type InPhase<Union> = Only<keyof Trying | keyof Judging | 'pendingResult' | 'merge', Union>;

type Place = InPhase<
  | ({ phase: 'turn' } & Trying)
  /** The try's result counts only once the guard has passed its changes. */
  | ({ phase: 'guard'; pendingResult: AgentResult } & Trying)
  | ({ phase: 'check' } & Judging)
  | { phase: 'approve' | 'commit' | 'drop' | 'deliver' }
  /** With a merge, it keeps its turn to land while that is made again. */
  | ({ phase: 'merge'; merge?: Merge } & Judging)
  | ({ phase: 'recheck'; merge: Merge } & Judging)
  | { phase: 'land'; merge: Merge }
>;

/** A finished task stays in its last phase, but has given up its turn to land. */
type Landed = InPhase<({ phase: 'recheck' } & Judging) | { phase: 'land' }>;

/** While it is with an agent. */
interface Trying {
  /** Why the agent last failed to run, and when it may be started again. */
  lastFailure?: string;
  notBefore?: number;
  /** The person's own text for this try's prompt. */
  prompt?: string;
  /** They want its conversation, and the try is being ended for that. */
  isBeingTakenOver?: boolean;
}

/** While it is being checked, or the person is asked about that. */
export interface Judging {
  finding?: Finding;
  /** A test has failed and then passed on the same files. */
  passedByChance?: boolean;
}

/** A task's work on top of the newest target. Only one task at a time has one. */
interface Merge {
  head: string;
  target: string;
}

interface Identity extends Omit<TaskSpec, 'mark'> {
  key: string;
  loop: string;
  /** The length of the longest chain of tasks that starts here. */
  rank: number;
  /** The key of the task that this one came from. */
  origin?: string;
}

/** Its way through the stages. */
interface Progress {
  stage: string;
  /** The step that has started and not yet ended. */
  step?: Step;
  visits: Record<string, number>;
  /** How often it has taken each stage's failure route. */
  returns: Record<string, number>;
  /** The tries that had been used when the person last allowed more. */
  forgiven: Record<string, number>;
  /** Failures to run within this try. */
  attempts: number;
  evidence?: Evidence;
  notes: Note[];
  /** The agent's summary: the task's reflection. */
  summary?: string;
  /** When its newest document was written or edited. */
  documentAt?: number;
  /** The workspace as it was when a guarded stage began. */
  guardSnapshot?: string;
  /** The files that each stage changed, for a later stage's `freeze`. */
  frozen: Record<string, string[]>;
}

/** What has passed between it and the person. */
interface Dealings {
  /** Questions that they answered, for every later prompt. */
  answers: { question: string; answer: string }[];
  /** What they sent it unasked. */
  remarks: string[];
  /** How many of those were in the prompt of its last try. */
  remarksHeard: number;
  /** What they have decided about its files and its checks. */
  resolutions: Resolution[];
}

/** Its workspace, and the work in it. */
interface Seat {
  slot?: number;
  /** The workspace in `slot` has been prepared in this sitting. */
  ready: boolean;
  /** It could not be shelved, so it is left alone. */
  cannotBeShelved: boolean;
  /** The command that its worktree still needs. */
  setup?: string;
  /** What the sandbox has kept it from since its last try began. */
  blocks: Block[];
  work?: Work;
  /** The try whose changes are not in `work` yet. */
  unsaved?: number;
  /** What it made that no commit holds. */
  leftOut: LeftOut[];
  /** Holds work that has not landed, and the commit at which we left it. */
  branch?: string;
  shelved?: string;
}

interface Checking {
  /** In place: its baseline has been taken. */
  hasBaseline: boolean;
  /** The checks run since the work last changed. */
  checks: CheckResult[];
  /** What they have shown, once they pass. */
  proof?: Proof;
  /** The checks that have failed, each with the files that it met and the tests that failed, by label. */
  failures: { stamp: string; tests: string[] }[];
  /** The last failure of the checks with the files that it met, and how many tries in a row have ended just so. */
  repeatedFailure?: { signature: string; count: number };
  /** What has failed and then passed on the same files. */
  flaky: string[];
  /** Its agent has been told that the earlier tests do not hold. */
  wasToldOfDoubts: boolean;
  /** Snapshots between which lie the tests of a second opinion. */
  opinion?: { before: string; after: string };
}

interface Committing {
  /** What its next commit's message is made from. */
  accounts: Account[];
  /** A try has changed files since the last result. */
  hasChanged: boolean;
  hasHooks: boolean;
  /** Why git has refused this try's commit so far. */
  refusals: string[];
  /** A hook refused a plain message. */
  isConventional: boolean;
  /** It had a commit, even if other work has made that needless since. In place, only the checks can tell. */
  hasCommitted?: boolean;
}

/** How its work reaches the person. */
interface Arrival {
  conflicts: string[];
  /** It has landed on the run's branch, as this one in turn, but not on the person's. */
  queued?: number;
  commits: Commit[];
  changes: Change[];
  stat?: string;
  /** Its tick has been written to the task file. */
  isTicked: boolean;
}

export interface Session {
  id: number;
  kind: 'turn' | 'check' | 'setup' | 'commit';
  item: string;
  stage: string;
  visit: number;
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
}

export function taskKey(loop: string, id: string): string {
  return `${loop}/${id}`;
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

/** The session that the task is at work in. */
export function sessionOf(state: RunState, { step }: Task): Session | undefined {
  return state.sessions[(sessionIdOf(step) ?? 0) - 1];
}

export function sessionIdOf(step: Step | undefined): number | undefined {
  return step && 'session' in step ? step.session : undefined;
}

export function lastTryOf({ sessions }: RunState, { key }: Task): Session | undefined {
  return sessions.findLast((each) => each.kind === 'turn' && each.item === key);
}

/** What the task's interactive try is waiting for, if anything. */
export function waitOf(state: RunState, task: Task): Wait | undefined {
  return sessionOf(state, task)?.wait;
}

export function prerequisitesOf(state: RunState, task: Task): Task[] {
  return task.needs.flatMap((id) => findTask(state, taskKey(task.loop, id)) ?? []);
}

export function isSettled(task: Task): boolean {
  return task.status === 'done' || task.status === 'skipped';
}

export function isActive(status: RunStatus): boolean {
  return status === 'running' || status === 'pausing' || status === 'stopping';
}

export function inWorktree(task: Task): boolean {
  return task.slot !== undefined && task.slot !== PROJECT_SLOT;
}

export function tryNumberOf(task: Task): number {
  return task.visits[task.stage] ?? 1;
}

export function slotName(slot: number): string {
  return `agent-${Math.max(slot, 1)}`;
}

/** Which agent is at work on it. Agents that find their own work are tasks themselves, and have no slot. */
export function laneOf(task: Task): number {
  return task.slot ?? Number(/^agent-(\d+)$/.exec(task.id)?.[1] ?? PROJECT_SLOT);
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

export function hasPassed({ exitCode, isPassed }: Pick<CheckResult, 'exitCode' | 'isPassed'>): boolean {
  return isPassed ?? exitCode === 0;
}
