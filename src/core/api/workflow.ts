import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import type { Flow } from '../flow/flow';
import type { RunSettings } from '../run/spec';
import type { RunSummary } from '../run/summary';
import type { FileText, SaveOutcome } from './flows';
import { hostName, id, inProject, text } from './inputs';

/** What `ralph-workflow.toml` says, with the defaults filled in. */
export interface WorkflowConfig {
  /** The files that were read, the project's first. */
  files: string[];
  developer?: string[];
  reviewer?: string[];
  continuations: number;
  reviews: number;
  retries: Pick<RunSettings, 'maxRetries' | 'retryDelayMs' | 'backoffMultiplier' | 'maxBackoffMs'>;
}

export interface Workflow {
  /** `PROMPT.md`. One that does not exist is empty. */
  prompt: FileText;
  config: WorkflowConfig;
  /** The template under that configuration. */
  flow: Flow;
  unfinished?: RunSummary;
}

/** Plan, develop, review and commit, from the project's `PROMPT.md`. */
export const workflow = {
  read: oc.input(inProject).output(type<Workflow>()),
  /** `version` is that of the text that was edited. */
  save: oc.input(inProject.extend({ content: text, version: id })).output(type<SaveOutcome>()),
  /** Starts a new run, and answers with its id. */
  run: oc.input(inProject.extend({ approvePlan: z.boolean(), host: hostName.optional() })).output(type<string>()),
  /** Goes on with the newest run, under the configuration as it is now. */
  resume: oc.input(inProject).output(type<string>()),
};
