import * as z from 'zod';
import { id, inProject, path, runId } from './inputs';

const placeSchema = inProject.extend({
  /** With a run, a path starts at its repository, as the run's own lists do. Otherwise it starts at the project. */
  run: runId.optional(),
  /** It starts at the project all the same, as in what agents and test runners print. */
  isFromProject: z.boolean().optional(),
  /** The task whose version is meant. Without one it is that of the run's newest work. */
  item: id.optional(),
  /** The person's own file is meant, whatever the run has made of it. */
  isYours: z.boolean().optional(),
});

export const MOST_MENTIONS = 20;

export const namedFileSchema = placeSchema.extend({ path });
export const mentionsSchema = placeSchema.extend({ paths: z.array(path).max(MOST_MENTIONS) });

export type FilePlace = z.infer<typeof placeSchema>;
export type NamedFile = z.infer<typeof namedFileSchema>;
export type Mentions = z.infer<typeof mentionsSchema>;

/** What came of asking for a file. `isCopy`: its work is not in the project, so the run's copy stood in. */
export type ShownFile = { isCopy: boolean } & ({ how: 'opened' | 'revealed' } | { how: 'text'; text: string });
