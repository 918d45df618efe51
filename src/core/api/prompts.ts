import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import { draftSchema } from './builder';
import { id, inProject } from './inputs';

/** Without an `item`, or with one that the loop does not have, it is for the first. */
const previewInput = inProject.extend({
  draft: draftSchema,
  loop: id,
  stage: id,
  item: id.optional(),
  visit: z.int().min(1),
});
export type PreviewInput = z.infer<typeof previewInput>;

export interface PromptPreview {
  prompt: string;
  /** The id of the task that it is for. */
  item: string;
  /** The loop's own or, while it has none, an example. */
  items: { id: string; title: string }[];
}

export const prompts = {
  /** What an agent would be given if the draft were run in this project. Starts nothing and writes nothing. */
  preview: oc.input(previewInput).output(type<PromptPreview>()),
};
