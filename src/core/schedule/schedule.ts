// What a schedule is, and what is remembered of its past.
import * as z from 'zod';
import { id, known, path, text } from '../api/inputs';
import { loopInput } from '../api/loop';
import { agentChain, deliverySchema, dollars, durationMs } from '../api/models';

export const USUAL_LOOK_MS = 2 * 60_000;
export const SHORTEST_LOOK_MS = 1000;
export const NAME_LENGTH = 200;

export const triggerSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('times'), cron: z.string().trim().min(1).max(200) }),
  z.object({ kind: z.literal('new-issues'), everyMs: durationMs.min(SHORTEST_LOOK_MS).default(USUAL_LOOK_MS) }),
]);
export type Trigger = z.infer<typeof triggerSchema>;

export const requestSchema = z.discriminatedUnion('kind', [
  loopInput.omit({ project: true, delivery: true, host: true }).extend({ kind: z.literal('task') }),
  z.object({ kind: z.literal('tasks'), file: path, flip: z.boolean().optional(), independent: z.boolean().optional() }),
  z.object({
    kind: z.literal('flow'),
    flow: known,
    loop: id.optional(),
    task: text.optional(),
    model: id.optional(),
    maxIterations: z.int().min(1).optional(),
    /** The flow's commands as the person saw them. Any other needs their approval before it runs. */
    commands: z.array(text).max(10_000).default([]),
  }),
  z.object({ kind: z.literal('workflow'), approvePlan: z.boolean().default(false) }),
]);
export type SavedRequest = z.infer<typeof requestSchema>;

/** The settings that the window can give a schedule. One that is absent follows the project's. */
export const choicesSchema = deliverySchema.extend({
  agents: agentChain.min(1).optional(),
  secondOpinion: z.boolean().optional(),
  excusesFailing: z.boolean().optional(),
});
export type Choices = z.infer<typeof choicesSchema>;

export const scheduleSchema = z.object({
  project: path,
  name: z.string().min(1).max(NAME_LENGTH),
  trigger: triggerSchema,
  request: requestSchema,
  budgetUsd: dollars,
  /** Besides the choices, it holds the other run flags of the command that added the schedule. */
  settings: choicesSchema.loose(),
  isPaused: z.boolean(),
  /** When it was made, resumed or given another trigger. No earlier time counts as missed. */
  since: z.number(),
  createdAt: z.number(),
});
export type Schedule = z.infer<typeof scheduleSchema> & { id: string };

const entrySchema = z.object({
  at: z.number(),
  outcome: z.enum(['started', 'passed-over', 'failed']),
  run: z.string().optional(),
  reason: z.string().optional(),
  /** How often in a row it went this way. `at` is the last of them. */
  times: z.int().min(1).default(1),
});
export type Entry = z.infer<typeof entrySchema>;

export const progressSchema = z.object({
  /** Every time up to `until` has been dealt with, for the schedule as it has been since `since`. */
  handled: z.object({ since: z.number(), until: z.number() }).optional(),
  lookedAt: z.number().optional(),
  /** Why the last look at the tasks failed. */
  trouble: z.string().optional(),
  /** Digests of the tasks that its runs have taken on, oldest first. */
  taken: z.array(z.string()).default([]),
  /** Its last run. */
  run: z.string().optional(),
  /** Written before a run starts and removed after, so that whoever finds it can tell whether the run exists. */
  starting: z
    .object({ at: z.number(), tries: z.int(), tasks: z.array(z.string()), continues: z.string().optional() })
    .optional(),
  /** How often the last run was resumed by itself while it had this many tasks finished. */
  revival: z.object({ at: z.number(), count: z.int(), settled: z.int(), isGivenUp: z.boolean().optional() }).optional(),
  /** Newest first. */
  history: z.array(entrySchema).default([]),
});
export type Progress = z.infer<typeof progressSchema>;
