import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import { CHECK_CHOICES, type Check } from '../flow/checks';
import type { ChosenSkill } from '../formats/skill';
import { LIMITS } from '../limits';
import { hostName, inProject, path, text } from './inputs';
import { deliverySchema, dollars } from './models';

const reference = z.string().max(1000);
const attachment = z.object({ name: path, content: text });
export type Attachment = z.infer<typeof attachment>;

/** One task for the verify loop, with its options. */
export const loopInput = inProject.extend({
  task: z.string(),
  maxIterations: z.int().min(1).optional(),
  verifyOnly: z.enum(CHECK_CHOICES).optional(),
  /** For each try. */
  budget: dollars.optional(),
  fullPrep: z.boolean().optional(),
  resume: z.boolean().optional(),
  linear: reference.optional(),
  brief: reference.optional(),
  attachments: z.array(attachment).optional(),
  delivery: deliverySchema.optional(),
  host: hostName.optional(),
});
export type LoopInput = z.infer<typeof loopInput>;

export type SkillEntry = Omit<ChosenSkill, 'text' | 'keywords' | 'always'>;

export interface LoopOutline {
  skills: SkillEntry[];
  /** About skills that could not be read. */
  problems: string[];
  /** For each try, unless the run is given another. */
  budget: number;
}

export interface LoopPreview {
  /** The first try's. */
  prompt: string;
  skills: SkillEntry[];
  stages: { name: string; agent: boolean; checks: Check[] }[];
  agents: string[];
  maxIterations: number;
  budget: number;
  resume: boolean;
  notices: string[];
}

/** `memory` lasts until the app quits, where the system has no safe place for it. */
export type KeyPlace = 'none' | 'saved' | 'memory' | 'environment';

export const loop = {
  /** Cheap enough to ask while the task is typed. */
  outline: oc.input(inProject.extend({ task: text })).output(type<LoopOutline>()),
  /** Fetches the context and builds the prompt. Starts no agent and no check. */
  preview: oc.input(loopInput).output(type<LoopPreview>()),
  /** Where the Linear key is. The key itself never comes back. */
  linearKey: oc.output(type<KeyPlace>()),
  /** An empty key forgets the one that is kept. */
  setLinearKey: oc.input(z.object({ key: reference })).output(type<KeyPlace>()),
};

export function attachmentProblem({ name, content }: Attachment): string | undefined {
  if (new TextEncoder().encode(content).length > LIMITS.attachmentBytes)
    return `${name} is larger than the limit of 256 KB for an attached file.`;
  if (content.includes('\0')) return `${name} is not a text file.`;
  return content.trim() ? undefined : `${name} is empty.`;
}

/** Why a skill loads. */
export function skillReason({ matches, path }: SkillEntry): string {
  const cause = matches.length ? `the task says ${matches.map((word) => `"${word}"`).join(', ')}` : 'always loaded';
  return path ? `${cause}; from ${path}` : cause;
}
