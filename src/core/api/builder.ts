import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import type { Draft } from '../builder/draft';
import type { Flow } from '../flow/flow';
import { LIMITS } from '../limits';
import { inProject, path, text } from './inputs';
import type { TemplateEntry } from './templates';
import type { Trashed } from './trash';

const kind = z.enum(['template', 'flow']);
const name = z.string().max(1000);

export const draftSchema = z.object({
  kind,
  name,
  yaml: z.string().max(LIMITS.configBytes),
  loops: z.record(z.string(), z.object({ prompt: text, promptFile: z.string(), origin: z.string().optional() })),
  forAllProjects: z.boolean().optional(),
}) satisfies z.ZodType<Draft>;

/** What a draft was opened from. `version` changes with the config and the prompts, and with no other file. */
const base = z.object({ name, version: z.string() });
export type DraftBase = z.infer<typeof base>;

export interface OpenedDraft {
  draft: Draft;
  /** A new template has none. */
  base?: DraftBase;
  /** The flow has such a run. Prompts can be saved meanwhile, but not a change of loops, stages or name. */
  run?: 'going' | 'unfinished';
}

export type DraftOutcome =
  /** Go on from `opened`, or see `afterSave`. `trashed` is the version before, if any of its files are gone. */
  | { status: 'saved'; opened: OpenedDraft; trashed?: Trashed }
  /** Nothing was written. Take `onDisk`, or save again with `overwrite`. */
  | { status: 'changed-on-disk'; onDisk: OpenedDraft }
  /** Nothing was written. Show `message`, and save again with `endRun` if the person agrees. */
  | { status: 'unfinished-run'; message: string };

export interface ImportPreview {
  /** The name that it comes with, or a free one like it. */
  name: string;
  flow: Flow;
  /** Its own commands, and its arguments to agents. The project's checks are not among them. */
  commands: string[];
  files: { path: string; executable: boolean }[];
}

/** Its size is checked where it is read, in words. */
const exported = z.string();

export const builder = {
  /** A custom template or a flow, even a broken one. Without a `name`, a new template under a free name. */
  open: oc.input(inProject.extend({ kind, name: name.optional() })).output(type<OpenedDraft>()),
  /** Saves all of it or nothing. A draft with errors, or a name that is refused or taken, is a refusal. */
  save: oc
    .input(
      inProject.extend({
        draft: draftSchema,
        base: base.optional(),
        /** Replaces a version that changed on disk, which goes to the trash. */
        overwrite: z.boolean().optional(),
        /** Gives up the flow's unfinished run, if the change calls for that. */
        endRun: z.boolean().optional(),
      }),
    )
    .output(type<DraftOutcome>()),
  /** Writes a template as one file, at the place that the person chose. */
  export: oc.input(inProject.extend({ template: name, to: path })),
  /** What such a file holds. Writes nothing in the project. */
  previewImport: oc.input(inProject.extend({ content: exported })).output(type<ImportPreview>()),
  import: oc
    .input(inProject.extend({ content: exported, name, forAllProjects: z.boolean().optional() }))
    .output(type<TemplateEntry>()),
};
