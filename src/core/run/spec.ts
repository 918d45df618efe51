// What a run is asked to do, and with which settings.

import type { Check } from '../flow/checks';
import type { Flow } from '../flow/flow';
import type { IssueLink, ReadOptions } from '../formats/tasks/types';
import type { AgentCommands } from './agents';
import type { Billing, OverridingKey } from './billing';
import type { Permit } from './permits';
import type { PullPer } from './pulls/model';

/** What a run is. */
export interface RunSpec {
  id: string;
  project: string;
  title: string;
  flow: Flow;
  /** Absent without git, and in a folder with no repository that is worked on in place. */
  repository?: Repository;
  /** The run's own branch. */
  branch: string;
  taskOptions?: ReadOptions;
  /** It shares that run's past up to just before this job. */
  branchedFrom?: { run: string; session: number };
  /** It is one of several runs of the same task, of which the person picks one. */
  contender?: Contender;
  notices: string[];
  /** Found once, before any agent could edit the files that they come from. */
  detectedChecks: Check[];
  /** Given as flags, and kept over the project's settings whenever the run is resumed. */
  overrides: Partial<RunSettings>;
  /** What the kind of run, or its own configuration file, asks for. It ranks below `overrides`. */
  presets?: Partial<RunSettings>;
}

export interface Contender {
  group: string;
  /** What was asked, and the agent that this run gives it to. */
  title: string;
  name: string;
  /** From 0, among `of`. */
  place: number;
  of: number;
}

export interface Repository {
  root: string;
  /** The project's folder inside the repository: empty, or ending in a slash. */
  prefix: string;
  /** The person's branch, when the run began. */
  branch: string;
  hasIdentity: boolean;
  /** For a folder with no repository: the private one that we keep of it. */
  gitDir?: string;
}

/** What a person may change between one sitting of a run and the next. */
export interface RunSettings extends AgentCommands {
  /** The fallback chain of every stage whose role has none of its own. */
  agents: string[];
  roles: Record<string, string[]>;
  turnBudgetUsd: number;
  runBudgetUsd: number;
  /** What pays where an agent has both a subscription and a key, as found at the start of the sitting. */
  billing?: Billing;
  overridingKeys?: OverridingKey[];
  checks: Check[];
  /** A JUnit file that they write, from the project's folder. */
  junit?: string;
  /** The tests that fail before the work may go on failing. */
  excusesFailing?: boolean;
  secondOpinion?: boolean;
  allowAll: boolean;
  /** `lacking`: it was wanted, and `sandboxLack` says why there is none. Absent in runs from before there was one. */
  sandbox?: 'on' | 'off' | 'lacking';
  sandboxLack?: string;
  /** More folders that may be written, as given for this run. */
  sandboxWrite?: string[];
  permits?: Permit[];
  idleTimeoutMs: number;
  timeoutMs: number;
  maxRetries: number;
  retryDelayMs: number;
  backoffMultiplier: number;
  maxBackoffMs: number;
  context: string;
  /** What an agent may run without asking, besides the checks: the project's tools, and what this kind of run needs. */
  tools?: string[];
  allowedCommands: string[];
  /** How the run begins. From then on the run's state says where its work goes. */
  deliver: Deliver;
  /** With `pr`: one pull request for the run, or one for each group of tasks that stands alone. */
  pullPer?: PullPer;
  /** A pull request is merged once it is verified and its checks pass. */
  mergesPull?: boolean;
  /** How often each may be mended. */
  mendRounds?: number;
  /** Sets a worktree up. Absent means "as detected", here and for the private copies of ignored files. */
  setupCommand?: string;
  copyFiles?: string[];
  /** The id of the schedule that began the run. */
  schedule?: string;
  /** The computer that it is sent to, as `ssh` names it. */
  host?: string;
  /** The address of the Temporal server whose workers take its tries and checks. */
  workers?: string;
  /** The git repository by which commits reach them, where that is not the project's remote. */
  workersRemote?: string;
}

export interface TaskSpec {
  id: string;
  title: string;
  text: string;
  /** Ids in the same loop. */
  needs: string[];
  file?: string;
  timeoutMs?: number;
  issue?: IssueLink;
  /** The task file says that this needs no work. */
  mark?: 'done' | 'skipped';
}

export const DELIVERIES = ['merge', 'branch', 'pr', 'in-place'] as const;
export type Deliver = (typeof DELIVERIES)[number];
