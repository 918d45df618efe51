import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import { isPlainPath, OBJECT_ID } from '../remote/intake';
import type { RunEvent } from '../run/events';
import type { RunSettings, RunSpec } from '../run/spec';
import { id, inProject, inRun, path } from './inputs';
import { projectSettingsSchema } from './models';
import { type ScheduleView, savingSchema } from './schedules';

export const MOST_SENT_BYTES = 48 * 2 ** 20;
/** The files of a run's folder that are copied back. */
export const MIRRORED =
  /^(sessions\/[1-9]\d{0,8}\/(terminal\.cast(\.gz)?|stream\.jsonl|prompt\.md|checks\.log|work\.json)|left-out\/.+)$/s;

const objectId = z.string().regex(OBJECT_ID);
const plainPath = path.refine(isPlainPath, 'that path leads elsewhere');
const base64 = z.string().max(MOST_SENT_BYTES * 2);
const count = z.int().min(0);
/** The most that the run may have spent in all, by the daily budget of the person's computer. */
const ceilingUsd = z.number().optional();
const record = <T>(): z.ZodType<T, T> => z.custom<T>((value) => typeof value === 'object' && value !== null);

export const filesSchema = z.array(z.object({ path: plainPath, bytes: base64 })).max(50_000);
export const refsSchema = z.record(z.string().max(1000), objectId);

/** What runs there need of the project, besides its commits. */
const kitSchema = z.object({
  branch: id.regex(/^[^-]/),
  commit: objectId,
  author: z.object({ name: z.string().max(1000), email: z.string().max(1000) }),
  origin: path.regex(/^[^-]/).optional(),
  settings: projectSettingsSchema,
  /** From the project's folder. */
  files: filesSchema,
  screenshots: z.array(base64).max(1000),
});
export type Kit = z.infer<typeof kitSchema>;

export const sightSchema = z.object({
  events: z.array(record<RunEvent>()),
  /** These two are for the next look. */
  cursor: count,
  stamp: z.string(),
  files: z.array(z.object({ path: plainPath.regex(MIRRORED), size: count, isExecutable: z.boolean() })),
  isLive: z.boolean(),
});
export type Sight = z.infer<typeof sightSchema>;

/** What one computer asks of another that runs its work. `project` is the copy of the project there. */
export const remote = {
  /** Makes that copy if there is none, and tells which of the commits it lacks. */
  open: oc
    .input(
      z.object({
        key: z.string().regex(/^[\da-f]{16}$/),
        name: plainPath.regex(/^[^/]+$/),
        prefix: plainPath.or(z.literal('')),
        commits: z.array(objectId).max(100_000),
      }),
    )
    .output(type<{ root: string; project: string; missing: string[] }>()),
  /** The settings that the run would have there. Refused if it has no agent. */
  settle: oc
    .input(inProject.extend({ settings: projectSettingsSchema, spec: record<RunSpec>() }))
    .output(type<RunSettings>()),
  /** Goes on with this journal. Asked again for the same `sitting`, it does nothing. */
  take: oc.input(
    inRun.extend({
      sitting: id,
      events: z.array(record<RunEvent>()).min(1),
      refs: refsSchema,
      kit: kitSchema,
      isAttended: z.boolean(),
      ceilingUsd,
    }),
  ),
  /** The events after the first so many, and the files of these jobs and all later ones. With a `stamp`, it waits for news. */
  look: oc
    .input(
      inRun.extend({
        after: count,
        cursor: count.optional(),
        stamp: id.optional(),
        jobs: z.array(count).max(100_000),
        laterThan: count,
        ceilingUsd,
      }),
    )
    .output(type<Sight>()),
  /** Packs those of the objects that it has, with all that they need, for `read` without a path. Answers with the size. */
  pack: oc.input(inRun.extend({ wanted: z.array(objectId), had: z.array(objectId) })).output(type<number>()),
  read: oc.input(inRun.extend({ path: plainPath.regex(MIRRORED).optional(), offset: count })).output(type<string>()),
  /** Gives a halted run up for good, unless it has more events than these. Safe to repeat. */
  release: oc
    .input(inRun.extend({ events: count }))
    .output(type<{ refs: Record<string, string>; files: Kit['files'] } | undefined>()),
  /** For its schedules. False while a run there needs the copy as it is. */
  refresh: oc.input(inProject.extend({ kit: kitSchema })).output(type<boolean>()),
  saveSchedule: oc
    .input(inProject.extend({ saving: savingSchema, flags: record<Partial<RunSettings>>(), kit: kitSchema }))
    .output(type<ScheduleView>()),
  /** The first event of each run that a schedule began there and that has not come back. */
  scheduled: oc.input(inProject).output(type<RunEvent[]>()),
};

/** About the computers that this one sends runs to. */
export const away = {
  /** Ends the pauses between tries to reach them. */
  reconnect: oc,
  /** Stops waiting for a computer that is out of reach. The run is then interrupted, with what has arrived of it. */
  giveUp: oc.input(inRun),
};
