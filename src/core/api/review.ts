import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import { LIMITS } from '../limits';
import { id, inRun, inTask, path } from './inputs';
import type { ChangedFile, Diff } from './models';

const place = z.object({ path, line: z.int().min(1), side: z.enum(['before', 'after']), code: z.string().max(1000) });

/** Without `item` it is about the whole run, and without `place` about no line. */
const comment = z.object({ item: id.optional(), place: place.optional(), text: z.string().trim().min(1) });

const comments = z
  .array(comment)
  .max(LIMITS.comments, `at most ${LIMITS.comments} comments can be sent at once`)
  .refine(
    (all) => JSON.stringify(all).length <= LIMITS.documentBytes,
    'together they are longer than the limit of 256 KB',
  );

export interface ReviewedChanges extends Diff {
  /** Also those beyond the cut. A run that came from a file has only its patches. */
  files?: ChangedFile[];
}

/** For a run that has halted. `item` is a task's key. */
export const review = {
  /** One task's own work, or what was taken back of it. Without a task, the whole run's. */
  changes: oc
    .input(inRun.extend({ item: id.optional(), isTakenBack: z.boolean().optional() }))
    .output(type<ReviewedChanges>()),
  /** Answers with the id of the run that makes the changes: this one, wherever it can go on. */
  askForChanges: oc.input(inRun.extend({ comments: comments.min(1, 'say what should change') })).output(type<string>()),
  /** Marks finished tasks as reviewed, or takes that mark off. */
  keep: oc.input(inRun.extend({ items: z.array(id).min(1).max(LIMITS.tasks), isKept: z.boolean() })),
  /** Takes back the work of the task and of all that build on it. */
  drop: oc.input(inTask),
  /** The same, and then the run goes on to do them anew. */
  reopen: oc.input(inTask.extend({ comments: comments.default([]) })),
};
