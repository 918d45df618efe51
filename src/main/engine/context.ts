import { join } from 'node:path';
import { LIMITS } from '../../core/limits';
import type { Fact, Outcome, Step } from '../../core/run/events';
import type { RunState } from '../../core/run/state';
import type { Task } from '../../core/run/task';
import { readText } from '../system/files';
import type { Runner } from '../system/runner';
import type { Sandbox } from '../system/sandbox/sandbox';
import type { RunContext, Stepping } from '../workspace/places';
import type { WorkContext } from '../workspace/survey';
import type { Person } from './person';
import type { Written } from './prompts/written';

/** Takes each job's output as it is recorded. */
export type Echo = (text: string) => void;

/** What a step needs in order to act. Steps report what happened; they never decide what comes next. */
export interface StepContext extends WorkContext, Stepping {
  /** The project's `.env` files, whose secrets are masked. */
  envFiles: string[];
  runner: Runner;
  /** The one in which `runner` starts its processes, if any. */
  sandbox?: Sandbox;
  restPort(): Promise<number | undefined> | undefined;
  /** The id of a job that starts now. */
  nextJob(): number;
  /** The run as it is now. `state` is the run as it was when the step began. */
  latest(): RunState;
  person?: Person;
  echo?: Echo;
  /** Aborted when the run is stopped, when the person takes the try over, and once the step has ended. */
  signal: AbortSignal;
  workers?: Workers;
  /** On a worker: what a prompt takes from the person's folder and from earlier jobs, neither of which is there. */
  brief?: { written: Written; log?: string };
}

/** The run that its workers serve. */
export interface Served {
  context(): RunContext;
  record(fact: Fact): void;
}

/** Other computers, which take a run's tries and checks. */
export interface Workers {
  /** They take all of this task's, so its worktree here stays empty unless a step needs it. */
  takesAll(context: StepContext): boolean;
  /** Undefined if the step has to be done here. */
  perform(context: StepContext, step: Extract<Step, { kind: 'turn' | 'prove' }>): Promise<Outcome> | undefined;
  /** A try that they may still have, and that no step follows. */
  stray(state: RunState): Extract<Fact, { type: 'try-rejoined' }> | undefined;
  /** Before a halt: charges what is still owed, and removes what was shared with them. It never fails. */
  settle(): Promise<void>;
  /** No outcome will be recorded any more, so no step waits for one. */
  abandon(): void;
  close(): Promise<void>;
}

export function jobFolder(runFolder: string, session: number): string {
  return join(runFolder, 'sessions', String(session));
}

export function promptPath(jobFolder: string): string {
  return join(jobFolder, 'prompt.md');
}

export function readPrompt(jobFolder: string): string {
  return readText(promptPath(jobFolder), LIMITS.promptBytes, 'the prompt');
}

/** A file or a tracker outside the run that says what there is to do. */
export interface TaskSource {
  /** The file is being written, for all that one can tell, so nothing should be decided on it. */
  readonly isSettling?: boolean;
  /** What the run has to learn from the file. */
  poll(state: RunState): Fact[];
  /** A last look before the task lands. What it finds is for the next `poll`. It never fails. */
  beforeLanding?(state: RunState, task: Task): Promise<void>;
  /** Gives the keys of the tasks that it has ticked. */
  writeMarks?(state: RunState): string[];
}
