import { eventIterator, oc, type } from '@orpc/contract';
import * as z from 'zod';
import { id, inProject, path, text } from './inputs';
import { REMEDY_ACTIONS, terminalSizeSchema } from './models';

export type SetupUpdate = { text: string } | { exitCode: number };

/** Paths in the project. A folder ends in a slash. */
export interface FirstCommit {
  files: string[];
  leftOut: string[];
}

/** A program was installed, changed or removed, or the files in which an agent keeps its sign-in have changed. */
export type ToolChange = { kind: 'programs' } | { kind: 'sign-in'; tool: string };

/** Whom commits name. Git would drop angle brackets and line breaks, and refuses a name of punctuation alone. */
export const authorSchema = z.object({
  name: z
    .string()
    .trim()
    .max(200, 'A name can have up to 200 characters.')
    .regex(/^[^<>\p{Cc}]*$/u, 'A name cannot hold < or >, or a line break.')
    .regex(/[\p{L}\p{N}]/u, 'Enter your name.'),
  email: z
    .string()
    .trim()
    .max(254, 'An email address can have up to 254 characters.')
    .regex(/^[^\s<>@\p{Cc}]+@[^\s<>@\p{Cc}]+$/u, 'Write it like ada@example.com.'),
});
export type Author = z.infer<typeof authorSchema>;

const inTool = z.object({ tool: id });

/** Getting git and the agents ready. The window names a tool and an action; the command is the engine's to know. */
export const setup = {
  /** Runs the tool's remedy in a terminal. Aborting the call ends it. */
  run: oc
    .input(inTool.extend({ action: z.enum(REMEDY_ACTIONS), ...terminalSizeSchema.shape }))
    .output(eventIterator(type<SetupUpdate>())),
  /** These two do nothing once it has ended. Neither keys nor output are recorded. */
  type: oc.input(inTool.extend({ keys: text })),
  resize: oc.input(inTool.extend(terminalSizeSchema.shape)),
  /** Uses this program for the tool from now on or, without one, looks on the PATH again. */
  choose: oc.input(inTool.extend({ program: path.optional() })),
  /** Tells when readiness is worth checking again. */
  watch: oc.output(eventIterator(type<ToolChange>())),
  /** Text for a bug report, with known secrets masked. */
  diagnostics: oc.output(type<string>()),
};

export const repository = {
  /** Tells git to accept the project's repository, although it belongs to another user. */
  trust: oc.input(inProject),
  /** For a project that is on no branch. No file changes. */
  startBranch: oc.input(inProject),
  /** Changes nothing. */
  preview: oc.input(inProject).output(type<FirstCommit>()),
  /** Starts a repository if there is none, and commits those files of the preview that the person has seen. */
  start: oc.input(inProject.extend({ files: z.array(path) })),
  /** As much of it as git knows. */
  author: oc.input(inProject).output(type<Author>()),
  /** Saves it in the person's git settings, or in this repository's alone. */
  introduce: oc.input(inProject.extend({ ...authorSchema.shape, isEverywhere: z.boolean() })),
};
