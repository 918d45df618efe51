import { oc, type } from '@orpc/contract';
import * as z from 'zod';
import { LIMITS } from '../limits';
import { hostName, id, inProject, path, text } from './inputs';
import { type TaskPreview, type TaskSetup, taskConfigSchema } from './models';

/**
 * `file` is absolute, or relative to the project; either way it has to lie inside the project. `github:LABEL`,
 * `gitea:LABEL` and `linear:PROJECT` name a tracker instead.
 */
const inTaskFile = inProject.extend({ file: path, flip: z.boolean().optional(), independent: z.boolean().optional() });

const taskEdit = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('add'), title: text, text: text.optional(), needs: z.array(id).optional() }),
  z.object({ kind: z.literal('change'), id, title: text.optional(), text: text.optional() }),
  z.object({ kind: z.enum(['link', 'unlink']), id, needs: id }),
  z.object({ kind: z.literal('remove'), id }),
]);

export const tasks = {
  /** The files in the project that look like task files, after those of `known` that are trackers or still hold tasks. */
  find: oc.input(inProject.extend({ known: z.array(path).max(20).optional() })).output(type<string[]>()),
  /** A file that does not exist reads as one without tasks, unless such a file is to be refused. */
  plan: oc.input(inTaskFile.extend({ allowEmpty: z.boolean().optional() })).output(type<TaskPreview>()),
  /** Cheap to ask for, and differs whenever the file, its run or the configuration has changed. It asks no tracker. */
  stamp: oc.input(inTaskFile).output(type<string>()),
  /** Adding to a file that does not exist starts it. */
  edit: oc.input(inTaskFile.extend({ edit: taskEdit })).output(type<TaskPreview>()),
  /** Takes back the last edit. */
  undo: oc.input(inTaskFile).output(type<TaskPreview>()),
  /** Saves a file from elsewhere in the project, under a free name like `name`, and answers with that name. */
  import: oc
    .input(inProject.extend({ name: path, content: z.string().max(LIMITS.taskFileBytes) }))
    .output(type<string>()),
  setup: oc.input(inProject).output(type<TaskSetup>()),
  configure: oc.input(inProject.extend({ config: taskConfigSchema })).output(type<TaskSetup>()),
  /** Starts or continues the file's run, and answers with its id. */
  run: oc
    .input(inTaskFile.extend({ nextBatchOnly: z.boolean().optional(), host: hostName.optional() }))
    .output(type<string>()),
  /** Clears every mark and the progress views. Commits and branches stay. */
  reset: oc.input(inTaskFile),
};
