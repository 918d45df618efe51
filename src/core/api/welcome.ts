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
};
