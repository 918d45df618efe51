// What this computer remembers of a project's schedules on another, so that it can show them while that is out of reach.
import { basename, join } from 'node:path';
import * as z from 'zod';
import { progressSchema, scheduleSchema } from '../../core/schedule/schedule';
import { projectHome } from '../projects/project';
import { attempt } from '../system/attempt';
import { entriesIn } from '../system/folders';
import { tokenOf } from '../system/lock';
import { readStored, writeStored } from '../system/stored';
import { remoteFolder } from './sending';

export const viewSchema = scheduleSchema.extend({
  id: z.string().regex(/^[\w-]{1,64}$/),
  nextAt: z.number().optional(),
  hold: z.string().optional(),
  trouble: z.string().optional(),
  history: progressSchema.shape.history,
});

const placeSchema = z.object({
  host: z.string(),
  project: z.string(),
  there: z.string(),
  /** By schedule, as it was saved from here. What is sent and what may run here never goes by the other's word. */
  saved: z.record(z.string(), scheduleSchema.pick({ request: true, settings: true })).default({}),
  schedules: z.array(viewSchema).default([]),
  /** What its runs start from. */
  sent: z
    .object({
      stamp: z.string(),
      branch: z.string(),
      commit: z.string(),
      subject: z.string(),
      at: z.number(),
      files: z.record(z.string(), z.string()),
    })
    .optional(),
  /** A run of it has yet to be told of. */
  hasRuns: z.boolean().default(false),
  lostAt: z.number().optional(),
});
export type Place = z.infer<typeof placeSchema>;

const folderOf = (home: string): string => join(remoteFolder(home), 'schedules');

export function nameOfPlace(home: string, { project, host }: Pick<Place, 'project' | 'host'>): string {
  return `${basename(projectHome(home, project))}-${tokenOf(host)}`;
}

export function readPlaces(home: string, project?: string): Place[] {
  return entriesIn(folderOf(home))
    .filter(({ path }) => path.endsWith('.json'))
    .flatMap(({ path }) => attempt(() => readStored(join(folderOf(home), path), placeSchema)) ?? [])
    .filter((place) => place.project === (project ?? place.project));
}

export function savePlace(home: string, place: Place): void {
  writeStored(join(folderOf(home), `${nameOfPlace(home, place)}.json`), place);
}
