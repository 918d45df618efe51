import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import { inProject, runId } from './inputs';

/** `deleted.json` */
export const trashedSchema = z.object({
  kind: z.enum(['flow', 'template']),
  name: z.string(),
  forAllProjects: z.boolean().optional(),
  deletedAt: z.number(),
  /** For an earlier version of one that still exists: what took its place. */
  note: z.string().optional(),
});
export type Trashed = z.infer<typeof trashedSchema> & { id: string };

/** Deleted flows and templates, kept outside the project. */
export const trash = {
  /** Newest first. A template for all projects is in every project's list. */
  list: oc.input(inProject).output(type<Trashed[]>()),
  /** Puts it back, under a name such as `NAME-2` if its own has been taken since. Answers with that name. */
  restore: oc.input(inProject.extend({ id: runId })).output(type<string>()),
};
