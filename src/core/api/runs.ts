import { eventIterator, oc, type } from '@orpc/contract';
import * as z from 'zod';
import { LIMITS } from '../limits';
import type { RunState } from '../run/state';
import { id, inJob, inProject, inRun, inTask, known, text } from './inputs';
import { loopInput } from './loop';
import {
  type ChangedFile,
  type ChangedTexts,
  type Diff,
  dollars,
  permitSchema,
  type RunList,
  type RunUpdate,
  type TerminalChunk,
  terminalSizeSchema,
} from './models';

const blobId = z
  .string()
  .regex(/^[0-9a-f]{40,64}$/)
  .optional();

const answer = z.object({
  item: id,
  accepted: z.boolean(),
  text,
  choice: z.int().min(0).optional(),
  document: z.string().trim().min(1).max(LIMITS.documentBytes).optional(),
});
export type Answer = z.infer<typeof answer>;

export const runs = {
  list: oc.input(inProject).output(type<RunList>()),
  get: oc.input(inProject.extend({ run: known })).output(type<RunState>()),
  /** Starts the verify loop, and answers with the run's id. */
  start: oc.input(loopInput).output(type<string>()),
  /** The journal so far, then each addition, until the caller aborts. */
  watch: oc.input(inRun).output(eventIterator(type<RunUpdate>())),
  pause: oc.input(inRun),
  /** Also puts away a run that is paused, waiting or interrupted. */
  stop: oc.input(inRun),
  /** With the project's current settings. A run that ended as failed gets fresh tries. */
  resume: oc.input(inRun.extend({ runBudgetUsd: dollars.optional(), answer: answer.optional() })),
  /** Ends every wait for a rate limit or before a retry. */
  tryNow: oc.input(inRun),
  /** These resume a halted run. `item` is the task's key. */
  answer: oc.input(inRun.extend(answer.shape)),
  /** For a question about something that the person may have mended themselves. */
  lookAgain: oc.input(inTask),
  /** For a task whose worktree cannot be set up: the halted run goes on in the project folder. */
  goInPlace: oc.input(inTask),
  /** These tests of the baseline, by label, may go on failing. It resumes a halted run. */
  excuse: oc.input(inRun.extend({ tests: z.array(text).min(1) })),
  /** Lets this through the sandbox in the whole project, at once. It resumes a run that was waiting for that. */
  permit: oc.input(inRun.extend({ permit: permitSchema })),
  retry: oc.input(inTask),
  skip: oc.input(inTask),
  /** As one patch: what a task landed or, if it has not, what its branch holds. */
  diff: oc.input(inTask).output(type<Diff>()),
  /** Copies a task's unlanded work into the project folder, uncommitted. */
  recover: oc.input(inTask),
  /** Copies the files that a task made and no commit holds into the project folder. */
  copyLeftOut: oc.input(inTask),
  /** Takes back what a halted run delivered, with one new commit. One that delivered nothing is discarded. */
  undo: oc.input(inRun),
  /** Resumes a run that kept to its own branch, to add its work to the person's. A rival's result makes way for it. */
  add: oc.input(inRun.extend({ keepsBoth: z.boolean().optional() })),
  /** Closes a halted run and deletes its branches. What it has delivered stays. */
  discard: oc.input(inRun),
};

export const changes = {
  /** What a task landed, and what it holds beyond that: now, or after that many `events` of the journal. */
  files: oc.input(inTask.extend({ events: z.int().min(1).optional() })).output(type<ChangedFile[]>()),
  texts: oc.input(inRun.extend({ before: blobId, after: blobId })).output(type<ChangedTexts>()),
};

export const sessions = {
  /** Waits briefly for output after `offset`. Read again once the terminal has drawn it, until `ended`. */
  read: oc
    .input(inJob.extend({ offset: z.int().min(0), limit: z.int().min(1).optional() }))
    .output(type<TerminalChunk>()),
  prompt: oc.input(inJob).output(type<string>()),
  /** These three act on an interactive try, and do nothing once it has ended. Keys are not recorded. */
  type: oc.input(inJob.extend({ keys: text })),
  resize: oc.input(inJob.extend(terminalSizeSchema.shape)),
  finish: oc.input(inJob),
};
