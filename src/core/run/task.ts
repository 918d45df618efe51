import type { Check } from '../flow/checks';
import type { Doubt, Finding, Proof } from '../proof/proof';
import type { AgentResult, Change, Commit, Document, LeftOut, Option, Resolution, Step, Work } from './events';
import type { Block, Permit } from './permits';
import type { Mend } from './pulls/model';
import type { TaskSpec } from './spec';

/** Slot 0 is the project folder, for work in place. Every other slot is a worktree. */
export const PROJECT_SLOT = 0;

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
  /** The jobs of the checks that failed. */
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

/** A task's work on top of the newest target or, in the stack, of the task below. */
export interface Merge {
  head: string;
  target: string;
  /** That of `head`. Absent if there was nothing to replay, and in runs of earlier releases. */
  tree?: string;
}

/** A place among the tasks that are checked before their turn to land has come. */
export interface Stacked {
  /** The lowest is next. */
  place: number;
  /** The key of the task that it was put on, until that has landed. */
  on?: string;
  /** The tree that it was put on. */
  ground?: string;
  /** It did not go well there. That is judged when its turn comes, and meanwhile nothing is put on it. */
  isAside?: boolean;
  /** It has lost its place, and leaves once its step has ended. */
  isVoid?: boolean;
}

/** All of a task that the stack changes. */
export type Unstacked = Pick<Seat, 'work' | 'blocks' | 'leftOut'> &
  Pick<Checking, 'proof' | 'checks' | 'failures' | 'flaky' | 'repeatedFailure'>;

interface Identity extends Omit<TaskSpec, 'mark'> {
  key: string;
  loop: string;
  /** The length of the longest chain of tasks that starts here. */
  rank: number;
  /** The key of the task that this one came from. */
  origin?: string;
  /** It makes the changes that the person asked for in these tasks' work, by key. No task file lists it. */
  about?: string[];
  mend?: Mend;
}

/** Its way through the stages. */
interface Progress {
  stage: string;
  /** The step that has started and not yet ended. */
  step?: Step;
  tries: Record<string, number>;
  /** How often it has taken each stage's failure route. */
  returns: Record<string, number>;
  /** The tries that had been used when the person last allowed more. */
  forgiven: Record<string, number>;
  /** Failures to run within this try. */
  retries: number;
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
  /** Their last word on it in the run's review. */
  review?: 'kept' | 'dropped' | 'reopened';
  /** Why it was stopped from outside, such as that its issue was closed. It is skipped as soon as it has no step. */
  withdrawn?: string;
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
  stacked?: Stacked;
  /** What it goes back to if it loses its place there. */
  unstacked?: Unstacked;
  /** It sets out to land before it has been checked. This is its work as it was before its commit. */
  draft?: Work;
  /** The branch of its pull request. */
  pull?: string;
  /** It has landed on the run's branch or its pull request's, as this one in turn, but not on the person's. */
  queued?: number;
  /** What it had put on the person's branch when the run was turned into pull requests. */
  added?: { commits: Commit[]; changes: Change[]; proof?: Proof };
  commits: Commit[];
  changes: Change[];
  stat?: string;
  /** What it had made when it was dropped or reopened. */
  takenBack?: Change[];
  /** Its tick has been written to the task file. */
  isTicked: boolean;
}

export function taskKey(loop: string, id: string): string {
  return `${loop}/${id}`;
}

export function isSettled(task: Task): boolean {
  return task.status === 'done' || task.status === 'skipped';
}

export function inWorktree(task: Task): boolean {
  return task.slot !== undefined && task.slot !== PROJECT_SLOT;
}

export function tryNumberOf(task: Task): number {
  return task.tries[task.stage] ?? 1;
}

export function slotName(slot: number): string {
  return `agent-${Math.max(slot, 1)}`;
}

/** Which agent is at work on it. Agents that find their own work are tasks themselves, and have no slot. */
export function laneOf(task: Task): number {
  return task.slot ?? Number(/^agent-(\d+)$/.exec(task.id)?.[1] ?? PROJECT_SLOT);
}

export function hasPassed({ exitCode, isPassed }: Pick<CheckResult, 'exitCode' | 'isPassed'>): boolean {
  return isPassed ?? exitCode === 0;
}
