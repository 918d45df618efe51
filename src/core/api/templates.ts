import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import type { Flow } from '../flow/flow';
import { LIMITS } from '../limits';
import type { ConfigText } from './flows';
import { inProject, known, text } from './inputs';
import type { Trashed } from './trash';

export interface TemplateEntry {
  name: string;
  type: 'built-in' | 'custom';
  /** A custom one that is kept in the data folder. */
  forAllProjects?: boolean;
  /** The project's own, which is used in place of one of this name for all projects. */
  overrides?: boolean;
  /** Absent exactly when there is a `problem`. */
  flow?: Flow;
  /** File, line and cause. */
  problem?: string;
}

const word = z.string().trim().min(1).max(200);

const loopDraft = z.object({
  /** Its key is this name with `-loop` after it. */
  name: word,
  stages: z.array(word).min(1).max(LIMITS.stages),
  completion: word,
  model: z.string().trim().max(200).nullish(),
  multi_agent: z
    .union([
      z.boolean(),
      z.object({
        enabled: z.boolean().default(true),
        max_agents: z.int().min(1).max(LIMITS.agents).default(3),
        strategy: word.optional(),
        agent_placeholder: word.optional(),
      }),
    ])
    .nullish(),
  prompt: text.nullish(),
  /** Names of files in the loop's folder. */
  data_files: z.array(word).max(100).nullish(),
  entities: z.array(word).max(100).nullish(),
  claude_args: z.array(z.string().max(4096)).max(100).nullish(),
});

/** A new template of classic loops. */
export const templateDraft = z.object({
  name: z.string(),
  description: z.string().max(10_000).nullish(),
  loops: z.array(loopDraft).min(1).max(LIMITS.loops),
});
export type TemplateDraft = z.infer<typeof templateDraft>;

const inTemplate = inProject.extend({ template: known });

/** New names follow `nameProblem`. One that is taken is a conflict. */
export const templates = {
  /** The built-in ones, then the custom ones. Of two with one name, the project's own comes before one for all projects. */
  list: oc.input(inProject).output(type<TemplateEntry[]>()),
  get: oc.input(inTemplate).output(type<TemplateEntry & { config: ConfigText }>()),
  create: oc.input(inProject.extend(templateDraft.shape)).output(type<TemplateEntry>()),
  /** Replaces the prompt of one loop of a custom template. */
  setPrompt: oc.input(inTemplate.extend({ loop: known, content: z.string() })),
  /** Copies a built-in template into the project, or for all projects. */
  clone: oc
    .input(inTemplate.extend({ name: z.string(), forAllProjects: z.boolean().optional() }))
    .output(type<TemplateEntry>()),
  /** Moves a custom template to the trash. */
  delete: oc.input(inTemplate).output(type<Trashed>()),
};
