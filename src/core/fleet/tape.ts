// What a worker tells of one step: a list that only grows. Each heartbeat carries its end, and so does the result.
// Temporal gives the last heartbeat to the next attempt, which goes on with the same list, and refuses those of an
// attempt that it has given up on. So there is one account of a step, however often that is delivered.
import * as z from 'zod';
import {
  checkSchema,
  commitId,
  innerPath,
  leftOutSchema,
  outcomeSchema,
  partOutcomeSchema,
  permitSchema,
  trialSchema,
  usageSchema,
} from './outcomes';

/** The commits that hold a text which is too long for a payload. */
export const parcelSchema = z.array(commitId).min(1).max(1000);

export const fileSchema = z.object({ path: innerPath, base64: z.string(), isExecutable: z.boolean() });
export type CarriedFile = z.infer<typeof fileSchema>;

export const stampSchema = z.string().regex(/^[\da-f]{24}$/);

const partSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('setup'), session: z.int(), command: z.string() }),
  z.object({ kind: z.literal('check'), session: z.int(), check: checkSchema, trial: trialSchema.optional() }),
]);

const newsSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('taken'), worker: z.string().min(1).max(200), isUnconfined: z.boolean() }),
  z.object({ type: z.literal('prompt'), text: z.string() }),
  /** Whole lines of the recording of the job that is going. */
  z.object({ type: z.literal('recorded'), lines: z.string() }),
  z.object({ type: z.literal('warned'), message: z.string(), isPassing: z.boolean().optional() }),
  z.object({ type: z.literal('blocked'), block: z.object({ tried: permitSchema, permit: permitSchema.optional() }) }),
  z.object({ type: z.literal('part-started'), part: partSchema }),
  z.object({ type: z.literal('part-ended'), outcome: partOutcomeSchema }),
  /** A check that passed on this git tree, for the other workers' caches. */
  z.object({ type: z.literal('passed'), tree: commitId, stamp: stampSchema, result: z.string() }),
  z.object({ type: z.literal('left-out'), file: fileSchema }),
  z.object({
    type: z.literal('ended'),
    outcome: outcomeSchema,
    /** The snapshot that a try has left. */
    files: commitId.optional(),
    leftOut: leftOutSchema.optional(),
  }),
  /** Stands for all entries up to its own position. */
  z.object({ type: z.literal('earlier'), parcel: parcelSchema }),
]);

export const entriesSchema = z.array(z.object({ at: z.int().positive(), news: newsSchema }));

export const tapeSchema = z.object({
  entries: entriesSchema,
  /** One for each attempt that began. They are outside the list, so that cost never waits behind output. */
  attempts: z.array(z.object({ attempt: z.int().positive(), usage: usageSchema.optional() })),
  /** The snapshot that the next attempt starts from. */
  handed: commitId.optional(),
});

export type News = z.infer<typeof newsSchema>;
export type Entry = z.infer<typeof entriesSchema>[number];
export type TapeEnd = z.infer<typeof tapeSchema>;

const PER_ATTEMPT = 1e9;

/** An attempt's entries have the positions after this one. */
export function startOfAttempt(attempt: number): number {
  return attempt * PER_ATTEMPT;
}

export function attemptAt(position: number): number {
  return Math.floor(position / PER_ATTEMPT);
}
