import * as z from 'zod';
import { ADDRESS_ADVICE, remoteRefusal, serverAddress } from '../fleet/server';
import { CHECK_NAMES, type Check, type OfferedCheck } from '../flow/checks';
import type { ReadOptions, TaskFile, TaskWarning } from '../formats/tasks/types';
import { LIMITS } from '../limits';
import { parseAgent } from '../run/agents';
import { BILLINGS } from '../run/billing';
import type { RunEvent } from '../run/events';
import { PERMIT_KINDS, type Permit } from '../run/permits';
import { MEND_ROUNDS, PULL_PERS } from '../run/pulls/model';
import { DELIVERIES } from '../run/spec';
import type { RunSummary } from '../run/summary';

const command = z.string().max(100_000);
/** A timer longer than this overflows and fires at once. */
export const durationMs = z
  .int()
  .min(1)
  .max(2 ** 31 - 1);

export const dollars = z.number().positive().max(1_000_000);
export const mendRounds = z.int().min(0).max(MEND_ROUNDS.most);
export const agentChain = z
  .array(
    z
      .string()
      .max(200)
      .refine((agent) => parseAgent(agent).kind, { error: ({ input }) => `there is no agent called "${input}"` }),
  )
  .max(LIMITS.chainLinks);

const PERMIT_FORMS: Record<Permit['kind'], RegExp> = {
  host: /^((\*\.)?[\w-]+(\.[\w-]+)*|\[[\da-f:]+\])(:\d{1,5})?$/i,
  port: /^[1-9]\d{0,4}$/,
  write: /^\/[^\0*?[\]]*$/,
  read: /^\/[^\0]*$/,
  variable: /^\w+$/,
  sockets: /^$/,
  network: /^$/,
};
export const permitSchema = z
  .object({ kind: z.enum(PERMIT_KINDS), what: z.string().max(4096) })
  .refine(({ kind, what }) => PERMIT_FORMS[kind].test(what), 'that is no host, port, folder or variable');

export const COMMAND_AGENT_NAME = /^[\w-]+$/;

/** The person's choices for one project, kept outside it so that opening a folder cannot grant anything. */
export const projectSettingsSchema = z.object({
  /** Replaces the detected checks. An empty command switches that check off. */
  checks: z.partialRecord(z.enum(CHECK_NAMES), command).default({}),
  /** Commands that have to pass besides those. */
  extraChecks: z.array(command).max(100).default([]),
  /** A JUnit file that the checks write, from the project's folder. */
  junit: z.string().max(1000).default(''),
  /** Another agent writes tests from each task's text, and they are run on the work. */
  secondOpinion: z.boolean().default(false),
  /** The fallback chain of every role that has none of its own. */
  agents: agentChain.min(1).default(['claude']),
  roles: z.record(z.string(), agentChain).default({}),
  agentCommand: command.default(''),
  /** The command line of each `command/NAME`. */
  commandAgents: z.record(z.string().regex(COMMAND_AGENT_NAME), command).default({}),
  /** And of each `acp/NAME`. */
  acpAgents: z.record(z.string().regex(COMMAND_AGENT_NAME), command).default({}),
  /** Absent until the person has chosen. */
  turnBudgetUsd: dollars.optional(),
  runBudgetUsd: dollars.default(20),
  /** Absent until the person has chosen. */
  billing: z.enum(BILLINGS).optional(),
  sandbox: z.boolean().default(true),
  /** What the sandbox lets through. */
  permits: z.array(permitSchema).max(500).default([]),
  /** Where there is no sandbox. */
  allowAll: z.boolean().default(false),
  /** What an agent may run with any arguments. Absent means "as detected". */
  tools: z.array(z.string().trim().min(1).max(1000)).max(200).optional(),
  idleTimeoutMs: durationMs.default(10 * 60_000),
  timeoutMs: durationMs.default(60 * 60_000),
  /** Where a new run's work goes. */
  deliver: z.enum(DELIVERIES).default('merge'),
  /** Absent until the person has chosen, and then the kind of run decides. */
  pullPer: z.enum(PULL_PERS).optional(),
  mergesPull: z.boolean().default(false),
  mendRounds: mendRounds.default(MEND_ROUNDS.usual),
  /** The address of a Temporal server. Empty means this computer. */
  workers: z
    .string()
    .trim()
    .refine((address) => !address || serverAddress(address), ADDRESS_ADVICE)
    .default(''),
  /** The git remote that its workers share. Empty means the project's own. */
  workersRemote: z
    .string()
    .trim()
    .refine((remote) => !remoteRefusal(remote), { error: ({ input }) => remoteRefusal(String(input)) })
    .default(''),
});
export type ProjectSettings = z.infer<typeof projectSettingsSchema>;

/** Where the work of one task or one schedule goes. What is absent follows the project's settings. */
export const deliverySchema = z.object({
  deliver: z.enum(DELIVERIES).optional(),
  pullPer: z.enum(PULL_PERS).optional(),
  mergesPull: z.boolean().optional(),
  mendRounds: mendRounds.optional(),
});
export type Delivery = z.infer<typeof deliverySchema>;

/** `.ralph/config.yaml` */
export const taskConfigSchema = z.object({
  maxRetries: z.int().min(0).max(1000).default(3),
  retryDelayMs: z
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .default(5000),
  /** Absent means "as in Settings". */
  timeoutMs: durationMs.optional(),
  maxParallel: z.int().min(1).max(LIMITS.agents, `at most ${LIMITS.agents} agents can work at once`).default(3),
  projectContext: z.string().default(''),
  /** Absent means "as detected"; empty means "none". */
  setupCommand: command.optional(),
  copyFiles: z.array(z.string().min(1)).optional(),
});
export type TaskConfig = z.infer<typeof taskConfigSchema>;

export interface ProjectRef {
  path: string;
  name: string;
}

export interface Project extends ProjectRef {
  settings: ProjectSettings;
  detectedChecks: Check[];
  /** What a run would use: the detected checks with the settings applied. */
  checks: Check[];
  offeredChecks: OfferedCheck[];
  detectedTools: string[];
  branch?: string;
  /** What the person should know before a run, such as that nothing can be committed. */
  notices: string[];
  /** What is missing for commits, where that can be mended from here. The first notice explains it. */
  lack?: 'git' | 'repository' | 'commit' | 'identity';
  /** None of its agents is installed. */
  lacksAgent: boolean;
  /** Why a run cannot start, with the remedy. */
  obstacle?: string;
  /** The task to offer in the sample project. */
  suggestedTask?: string;
}

export interface Overview {
  recent: ProjectRef[];
  interrupted: RunSummary[];
}

export const REMEDY_ACTIONS = ['install', 'sign-in'] as const;
export type RemedyAction = (typeof REMEDY_ACTIONS)[number];

export interface Readiness {
  id: string;
  title: string;
  status: 'ready' | 'signed-out' | 'missing' | 'unavailable';
  /** Its version, or what is wrong. */
  detail: string;
  remedy?: { action: RemedyAction; url: string; command?: string; hint?: string };
  /** The remedy's command needs npm, and there is none. */
  lacksNpm?: boolean;
  /** The program that the person pointed at. */
  chosen?: string;
}

export interface RunList {
  /** Newest first. */
  runs: RunSummary[];
  unreadable: { id: string; message: string }[];
}

export interface RunUpdate {
  events: RunEvent[];
  /** An engine, here or in another process, is driving the run. If not, show `interrupt(state)`. */
  live: boolean;
  /** Why the engine had to let go of the run, such as a full disk. */
  breakdown?: string;
}

export const terminalSizeSchema = z.object({ cols: z.int().min(2).max(1000), rows: z.int().min(1).max(500) });
export type TerminalSize = z.infer<typeof terminalSizeSchema>;

export interface TerminalChunk {
  text: string;
  /** Each size that the terminal took, and at which position in `text`. */
  resizes: (TerminalSize & { at: number })[];
  /** Pass this to the next read. */
  offset: number;
  /** The reader was far behind, and output between the last chunk and this one was passed over. */
  skipped: boolean;
  /** When the recording was last written to. */
  writtenAt?: number;
  ended: boolean;
}

export interface TaskPlan extends TaskFile {
  /** Relative to the project. */
  file: string;
  batches: string[][];
  /** How it was read. An option that was not given is that of the unfinished run. */
  options: ReadOptions;
  /** The unfinished run of this file, which running it again continues. */
  unfinished?: RunSummary;
}

/** A plan for the window, in which a file may have no tasks yet. */
export interface TaskPreview extends TaskPlan {
  /** `source` is the line as the file has it. */
  warnings: (TaskWarning & { source: string })[];
  /** The file has text, but no task was found in it. This says how to write one. */
  advice?: string;
  /** The file is as the last edit left it, so that edit can be taken back. */
  canUndo: boolean;
}

export interface TaskSetup {
  config: TaskConfig;
  detected: { setupCommand: string; copyFiles: string[] };
  /** All that git ignores in the project and a worktree could have a copy of. */
  localFiles: LocalFile[];
}

export interface LocalFile {
  path: string;
  /** It is copied unless the person has chosen otherwise. */
  isUsual: boolean;
}

export interface Diff {
  patch: string;
  /** The patch was cut at 1 MB. */
  cut: boolean;
}

export type ChangedTexts =
  { kind: 'text'; before: string; after: string } | { kind: 'binary' | 'large'; bytes: number };

export interface ChangedFile {
  path: string;
  movedFrom?: string;
  /** Git's ids for the contents. A new file has no `before`, and a deleted one no `after`. */
  before?: string;
  after?: string;
  lines?: { added: number; removed: number };
}
