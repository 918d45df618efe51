import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import type { RunSummary } from '../run/summary';
import {
  choicesSchema,
  type Entry,
  NAME_LENGTH,
  requestSchema,
  type Schedule,
  triggerSchema,
} from '../schedule/schedule';
import { hostName, inProject } from './inputs';
import { dollars } from './models';

export interface ScheduleView extends Schedule {
  /** When it next fires or looks. Absent while it is paused, and when no time is left. */
  nextAt?: number;
  /** Why it would start no run just now. */
  hold?: string;
  /** Why the last look for new issues failed. */
  trouble?: string;
  /** The other computer on which it lives, since when that is out of reach, and the commit that runs start from there. */
  place?: { host: string; lostAt?: number; start?: { branch: string; subject: string; at: number } };
  /** Newest first. A run that has been deleted has no `summary`. */
  history: (Entry & { summary?: RunSummary })[];
}

export interface ScheduleList {
  /** Oldest first. */
  schedules: ScheduleView[];
  /** Their files are left as they are. */
  unreadable: { id: string; message: string }[];
}

const scheduleId = z.string().regex(/^[\w-]{1,64}$/, 'this project has no schedule of that name');
const inSchedule = inProject.extend({ schedule: scheduleId });

export const savingSchema = inProject.extend({
  schedule: scheduleId.optional(),
  name: z.string().trim().max(NAME_LENGTH).optional(),
  trigger: triggerSchema,
  request: requestSchema,
  /** For each run. By default the project's, as far as the daily budget allows. */
  budgetUsd: dollars.optional(),
  settings: choicesSchema.optional(),
  /** The computer on which a new one lives. */
  host: hostName.optional(),
});
export type Saving = z.infer<typeof savingSchema>;

export const schedules = {
  list: oc.input(inProject).output(type<ScheduleList>()),
  /** Adds a schedule, or changes the one that is named. A command's run flags are saved with it. */
  save: oc.input(savingSchema).output(type<ScheduleView>()),
  /** The times that pass while it is paused are not made up for. */
  setPaused: oc.input(inSchedule.extend({ isPaused: z.boolean() })).output(type<ScheduleView>()),
  /** Starts its run now, even if it is paused, and answers with the run's id. */
  run: oc.input(inSchedule).output(type<string>()),
  /** Its runs stay. */
  remove: oc.input(inSchedule),
  restore: oc.input(inSchedule),
};
