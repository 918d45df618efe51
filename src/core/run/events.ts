import type { Check, ProposedCheck } from '../flow/checks';
import type { Severity } from '../flow/flow';
import type { NewTask } from '../formats/tasks/append';
import type { Baseline, Finding, NamedTest, Trial } from '../proof/proof';
import type { Block, Permit } from './permits';
import type { PullCommand } from './pulls/model';
import type { Deliver, RunSettings, RunSpec, TaskSpec } from './spec';

export const JOURNAL_VERSION = 2;

export type Step =
  | { kind: 'prepare'; slot: number }
  /** `isWithin`, here and for a check: it is a part of a `prove` step, which goes on afterwards. */
  | { kind: 'setup'; session: number; command: string; isWithin?: boolean }
  /** `budgetUsd` is absent for an agent that cannot be held to one. `resume` is a conversation to go on with. */
  | {
      kind: 'turn';
      session: number;
      agent: string;
      budgetUsd?: number;
      resume?: string /** The person has taken it over. */;
      isTakeover?: boolean;
    }
  /** Runs the checks on the task's work or, for the baseline, on the project as it was. */
  | { kind: 'prove'; isBaseline?: boolean }
  | { kind: 'check'; session: number; check: Check; trial?: Trial; isWithin?: boolean }
  | { kind: 'baseline' }
  | { kind: 'guard' }
  /** With a job if there are hooks to run. */
  | { kind: 'commit'; session?: number }
  /** `isStacking`: it joins the stack, on the task `on` if there is one before it. */
  | { kind: 'merge'; isStacking?: boolean; on?: string }
  | { kind: 'land'; commit: string }
  | { kind: 'shelve' }
  | { kind: 'drop' }
  | { kind: 'deliver' };

/** What an agent wrote to `RALPH_RESULT`, with the further parts that its stage asked for. */
export interface AgentResult {
  status: 'done' | 'continue' | 'fail' | 'question';
  summary?: string;
  findings?: string;
  question?: string;
  commit_message?: string;
  fields?: Record<string, string>;
  document?: Document;
  options?: Option[];
  items?: NewTask[];
  review?: Review;
  checks?: ProposedCheck[];
}

export interface Document {
  title: string;
  /** Markdown. */
  text: string;
}

export interface Option {
  title: string;
  text: string;
  tradeoffs: string;
}

export interface Review {
  findings: { severity: Severity; title: string; text: string }[];
  strengths: string[];
}

/** What the engine needs to know of a loop's tracker. */
export interface TrackerState {
  complete: boolean;
  /** Changes whenever a task line does. */
  digest: string;
  open: number;
  /** The agents that an open task line names. */
  holders: string[];
  /** This and the rest are absent in runs of earlier releases. */
  progress?: { completed: number; total: number };
  /** By id: its open boxes, the tasks of its data files that it does not list, and the stories that it has yet to deliver. */
  openBoxes?: string[];
  unlisted?: string[];
  undelivered?: string[];
  /** The round in which it was read. */
  round?: number;
}

/** A try that gave no result to judge. */
export type TryFailure =
  | { kind: 'no-result' | 'crash' | 'timeout' | 'over-budget' | 'signed-out' | 'unpaid' | 'missing'; message: string }
  | { kind: 'limited'; message: string; resetsAt?: number }
  | { kind: 'denied'; message: string; permissions: string[] };

/** What an interactive try needs the person for: the agent's first-run screens, or anything later. */
export type Wait = 'setup' | 'answer';

export type ToolKind = 'read' | 'write' | 'edit' | 'bash' | 'other';
export type ToolCounts = Partial<Record<ToolKind, number>>;

export interface Usage {
  /** Absent when the agent reports none, which is not the same as free. */
  costUsd?: number;
  inputTokens: number;
  outputTokens: number;
  /** The cost comes from a table of prices, not from the agent. */
  isEstimate?: boolean;
  /** Some of the tokens had no price. */
  isPartial?: boolean;
}

/** Where a job is done, if not on the engine's computer. */
export interface Placement {
  /** Temporal's id for its step. A try that is delivered twice is two jobs with the same one. */
  activity: string;
  /** Known once a worker has taken it: Temporal's count of the deliveries, and the worker's name. */
  attempt?: number;
  worker?: string;
  /** That worker has no sandbox. */
  isUnconfined?: boolean;
}

/** Under version 1: a change to one file that made the checks easier to pass. */
interface Weakening {
  /** The same for the same edit. */
  id: string;
  path: string;
  reason: string;
  patch: string;
}

export interface Commit {
  id: string;
  subject: string;
}

/** The target branch moved from one commit to another because of this run. */
export interface Change {
  before: string;
  after: string;
}

export interface Landing {
  /** Absent if that is the person's own branch, as it was when the run began. */
  branch?: string;
  commits: Commit[];
  changes: Change[];
  /** Such as "2 files changed, 10 insertions(+)". */
  stat: string;
}

/** A branch goes from one commit to another. */
export interface Move {
  branch: string;
  from: string;
  to: string;
}

/** How some tasks' work is taken back. */
export interface Drop {
  items: string[];
  moves: Move[];
  /** What has become of each commit of the run's branch, from the first that goes. */
  rewritten: Record<string, { id: string; message?: string }>;
}

/** What the person says in a review: of the whole run, of the task `item`, or of one line. */
export interface Comment {
  item?: string;
  /** `code` is kept because later edits move the numbers. */
  place?: { path: string; line: number; side: 'before' | 'after'; code: string };
  text: string;
}

/** What a run has to wait for because of the others. */
export type Shortage = 'agents' | 'budget';

/**
 * `base` and `commits` are fit for the person's repository. `start` and `files` may hold their uncommitted edits, and
 * never leave the run's own folder.
 */
export interface Work {
  /** The commit of the target that it builds on. */
  base: string;
  commits: OwnCommit[];
  /** The last of those, with the person's edits laid over it. Whatever differs from this is the task's doing. */
  start: string;
  /** The files as they are now. */
  files: string;
  /** While a conflict is being resolved: the commits as they were, and the files as the merge left them. */
  unmerged?: Omit<OwnCommit, 'id'> & { head: string; marked: string };
}

export interface OwnCommit {
  id: string;
  message: string;
  /** The stages whose work it holds. None for the person's own edits, where they let those in. */
  stages: string[];
}

/** A file that an agent made and no commit takes. A copy is kept in the run's folder. */
export interface LeftOut {
  /** From the repository's root. */
  path: string;
  why: 'ignored' | 'large' | 'repository' | 'secret';
}

/** What keeps a step from going on, until the person has decided. */
export type Hold =
  | { kind: 'edits'; files: string[] }
  | { kind: 'left-out'; files: LeftOut[] }
  /** The person has left the target, and it no longer holds what the run built on. `current` is where they are. */
  | { kind: 'destination'; current?: string; isGone: boolean }
  /** A check cannot run. The text names the cause and its remedy. */
  | { kind: 'cannot-check'; text: string; output: string }
  /** A check fails, and these may be what it lacks. */
  | { kind: 'sandbox'; text: string; output: string; permits: Permit[] };

export type Resolution =
  | { choice: 'commit-edits' | 'keep-mine' | 'take-theirs' | 'copy' | 'commit' | 'leave'; files: string[] }
  /** Without a branch, the work stays on the run's own. */
  | { choice: 'destination'; branch?: string }
  /** `unverified`: the work lands without a proof. `mended`: what failed earlier does not make a check flaky. */
  | { choice: 'go-on' | 'unverified' | 'mended' | 'send-back' | 'tick' | 'leave-open' }
  | { choice: 'excuse'; tests: string[] };

export type HaltStatus = 'done' | 'failed' | 'waiting' | 'paused' | 'stopped';

/** What any step can find out about its task's work. Whatever it leaves out is as it was. */
export interface Findings {
  work?: Work;
  leftOut?: LeftOut[];
  /** The command that has to set the worktree up before anything else runs there. */
  setup?: string;
}

/** How a step ended. */
export type Outcome = Findings &
  (
    | {
        type: 'workspace-ready';
        hasHooks?: boolean;
        /** The task's earlier work is gone, with the data folder. */
        isLost?: boolean;
      }
    | { type: 'setup-ended' }
    | {
        type: 'turn-ended';
        result?: AgentResult;
        failure?: TryFailure;
        usage?: Usage;
        tools: ToolCounts;
        conversation?: string;
        /** Its worktree vanished. */
        isLost?: boolean;
      }
    | {
        type: 'check-ended';
        /** Absent when it timed out. */
        exitCode?: number;
        output: string;
        /** The same for the same command on the same files. */
        stamp?: string;
        /** The tests that failed. */
        failed?: NamedTest[];
        /** Without those: the lines of a long output that speak of a failure. */
        failedLines?: string;
        /** Whether it counts as passed, where that is not what its exit code says. */
        isPassed?: boolean;
        /** Under version 1: the files that a failure met, and what the stage's last check found. */
        tree?: string;
        weakenings?: Weakening[];
      }
    | { type: 'baseline-found'; baseline: Baseline }
    | { type: 'work-checked'; finding: Finding }
    /** Only under version 1 could a commit be a landing too. */
    | { type: 'committed'; landing?: Landing }
    /** `mended`: a hook refused, having changed the files. */
    | { type: 'commit-refused'; cause: 'hook' | 'mended' | 'message' | 'markers'; output: string }
    /** `isProved`: the task's proof is about the files of `head`. */
    | { type: 'merged'; head: string; target: string; tree?: string; isProved?: boolean }
    | { type: 'merge-conflicted'; files: string[]; output: string }
    | { type: 'landed'; landing: Landing }
    | { type: 'target-moved' }
    | { type: 'baseline-taken'; snapshot: string }
    | {
        type: 'guarded';
        /** Since the baseline. */
        changed: string[];
        /** Against the stage's rules. */
        reverted: string[];
      }
    | { type: 'dropped' /** Keeps the changes that will not land. */; ref?: string }
    | { type: 'delivered'; items: { loop: string; id: string }[] }
    | { type: 'shelved' /** Absent when there was nothing to keep. */; branch?: string; commit?: string }
    | { type: 'step-held'; hold: Hold }
    | { type: 'step-blocked'; message: string; output?: string }
    | { type: 'step-interrupted'; usage?: Usage; conversation?: string }
  );

/** What a person can ask of a run. */
export type Command =
  | { type: 'halt-requested'; how: 'pause' | 'stop' }
  | {
      type: 'answered';
      item: string;
      accepted: boolean;
      text: string /** The position of the option. */;
      choice?: number;
      /** The document in question, as the person has edited it. */
      document?: string;
    }
  /** Whatever is waiting for a limit to be lifted, or before a retry, tries now. */
  | { type: 'waits-skipped' }
  | { type: 'noted'; item: string; text: string }
  | { type: 'taken-over'; item: string }
  /** The person may have moved whatever was in the task's way. */
  | { type: 'looked-again'; item: string }
  /** `merge` also adds to the person's branch what has landed on the run's, and `pr` takes all that has landed to pull requests. */
  | { type: 'delivery-chosen'; deliver: Deliver }
  /** These tests, by label, may go on failing. */
  | { type: 'tests-excused'; tests: string[] }
  /** The sandbox is to let these through. */
  | { type: 'permitted'; permits: Permit[] }
  /** These two also let a run that was done go on. */
  | { type: 'changes-requested'; comments: Comment[] }
  | { type: 'tasks-reopened'; items: string[]; comments: Comment[] }
  | { type: 'item-retried'; item: string }
  | { type: 'item-skipped'; item: string }
  | PullCommand;

export type Fact =
  | { type: 'run-started'; spec: RunSpec; settings: RunSettings }
  | {
      type: 'run-resumed';
      settings: RunSettings;
      spec?: Partial<Pick<RunSpec, 'flow' | 'taskOptions' | 'overrides' | 'presets'>>;
      /** It goes on for its pull requests alone. */
      isTending?: boolean;
    }
  /** Ends the part of a journal that is of version 1. `works` holds what each unfinished task had made, by key. */
  | { type: 'run-upgraded'; branch: string; works: Record<string, { work: Work; branch?: string; commit?: string }> }
  /** Without `items` or `loop`, the run is no longer held to a batch or a loop. */
  | { type: 'batch-chosen'; items?: string[] }
  | { type: 'loop-chosen'; loop?: string }
  | { type: 'tracker-read'; loop: string; tracker: TrackerState }
  | { type: 'loop-completed'; loop: string }
  /** The loops with trackers begin again from this one, which has been left this work. */
  | { type: 'round-started'; loop: string; work: string[] }
  /** Its tries wait for what other runs have or, without `shortage`, no longer do. */
  | { type: 'run-queued'; shortage?: Shortage }
  /** Another run has found this agent at its rate limit. */
  | { type: 'limit-learned'; agent: string; message: string; until: number }
  /** It works in this set of the project's worktrees from now on. */
  | { type: 'pool-taken'; pool: number }
  | { type: 'run-halted'; status: HaltStatus }
  | { type: 'run-undone'; commit: string }
  | { type: 'tasks-kept'; items: string[]; isKept: boolean }
  | { type: 'drop-begun'; drop: Drop }
  /** Unless it is done, it was refused and has changed nothing. */
  | { type: 'drop-ended'; isDone: boolean }
  /** Another result of the same work was taken off the person's branch, to make way for this run's. */
  | { type: 'rival-taken-back'; change?: Change }
  /** `isCleared`: its branches were deleted too. */
  | { type: 'run-discarded'; isCleared?: boolean }
  | {
      type: 'run-branched';
      from: NonNullable<RunSpec['branchedFrom']>;
      branch: string;
      item: string;
      work?: Work;
      prompt?: string;
    }
  | { type: 'items-listed'; loop: string; items: TaskSpec[]; removed: string[] }
  /** These boxes have been ticked in the task file, or the person has unticked them. */
  | { type: 'items-ticked' | 'items-unticked'; items: string[] }
  /** Its issue is no longer to be worked on. */
  | { type: 'item-withdrawn'; item: string; reason: string }
  /** The check of its draft takes too long for others to wait for. */
  | { type: 'draft-overdue'; item: string }
  /** One that `isPassing` tells of a wait, and is not among the run's notices. */
  | { type: 'warned'; message: string; isPassing?: boolean }
  | { type: 'document-edited'; item: string; text: string }
  | { type: 'asked'; item: string; message: string }
  /** The person is asked about all tasks in which nothing was changed. The question goes with this one. */
  | { type: 'unchanged-asked'; item: string }
  | { type: 'step-started'; item: string; step: Step }
  /** The task's try is interactive, and is now waiting for the person or not. */
  | { type: 'turn-attended'; item: string; wait?: Wait }
  /** What the task's try has used so far. It counts from now on, however the try ends. */
  | { type: 'turn-metered'; item: string; usage: Usage }
  /** In stored runs: the same, only to be shown. */
  | { type: 'turn-charged'; item: string; costUsd: number }
  /** The task's job has been sent to the workers, or one of them has taken it. */
  | { type: 'job-placed'; item: string; placement: Placement }
  /** What a try that has ended used in all. Its worker may have been cut off, and have gone on. */
  | { type: 'job-charged'; session: number; usage: Usage }
  /** The run follows a try again that went on at a worker while nobody did. */
  | { type: 'try-rejoined'; item: string; slot: number; step: Extract<Step, { kind: 'turn' }> }
  | { type: 'sandbox-blocked'; item: string; block: Block }
  | (Outcome & { item: string })
  | Command;

export interface Amendment {
  /** Null clears a value. */
  set?: Record<string, unknown>;
  /** A list keeps its first entries, so that one that grows is not written out again each time. */
  lists?: Record<string, { keep: number; add: unknown[] }>;
}

/** What was decided on a fact: the values that it gave to the run and to its tasks. */
export interface Ruling {
  run?: Amendment;
  added?: (TaskSpec & { loop: string })[];
  /** By key. */
  items?: Record<string, Amendment>;
}

/** One line of the journal: what happened, and what was decided on it. */
export type RunEvent = Fact & { seq: number; at: number; ruling?: Ruling };
