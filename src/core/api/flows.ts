import { eventIterator, oc, type } from '@orpc/contract';
import * as z from 'zod';
import type { Flow } from '../flow/flow';
import type { FlowFile } from '../flow/schema';
import type { ListedTask } from '../formats/tasks/types';
import type { Tracker } from '../formats/tracker';
import { LIMITS } from '../limits';
import type { RunSummary } from '../run/summary';
import { hostName, id, inProject, known, path, text } from './inputs';
import type { Trashed } from './trash';

export interface LoopStatus {
  key: string;
  /** The loop's name. */
  loop: string;
  /** `idle` if the tracker names none. */
  stage: string;
  /** The id of the task at work, or `none`. */
  active: string;
  completed: number;
  total: number;
  agents?: Tracker['agents'];
}

export interface FlowEntry {
  name: string;
  /** Absent exactly when there is a `problem`. */
  flow?: Flow;
  /** Its `ralphflow.yaml`, which `flow` was worked out from. */
  file?: FlowFile;
  /** File, line and cause. */
  problem?: string;
  /** The template that it was made from. */
  template?: string;
  /** In the order of `flow.loops`. */
  status: LoopStatus[];
  /** The run that is going, or that running the flow again would continue. */
  unfinished?: RunSummary;
}

/** In this area a file's `path` starts at the flow's folder. Those inside a `Flow` have `flow.folder` before that. */
export interface FlowFileEntry {
  path: string;
  kind: 'config' | 'prompt' | 'tracker' | 'items' | 'document' | 'other';
  /** The key of the loop that it belongs to. */
  loop?: string;
  /** A run writes it afresh, so an edit would not last. */
  generated: boolean;
}

export interface FlowDetail extends FlowEntry {
  /** Listed for a broken flow too, so that it can be mended. */
  files: FlowFileEntry[];
  /** For each loop that has a task file, by key. */
  items: Record<string, { tasks: ListedTask[]; problem?: string }>;
  /** Every command that a run would execute, and every extra argument to an agent. */
  commands: string[];
  /** If not, `run` is refused until the person has seen `commands` and `approve` has been called. */
  approved: boolean;
}

export interface FileText {
  path: string;
  content: string;
  /** Changes whenever the content does. */
  version: string;
}

/** A `ralphflow.yaml` as it is written, even a broken one. */
export interface ConfigText {
  /** Names the file to the person. */
  label: string;
  text: string;
}

export type SaveOutcome =
  | { saved: true; file: FileText }
  /** The file changed after it was read, and was left alone. Save again with `onDisk.version` to overwrite it. */
  | { saved: false; onDisk: FileText };

export interface Archive {
  /** Local time as `YYYY-MM-DD_HH-mm`, with `-2` and so on for more in one minute. */
  timestamp: string;
  summary: { storyCount: number; taskCount: number };
  fileCount: number;
}

export type FlowChange =
  /** Sent first, once nothing more can be missed, and whenever a flow or a template comes, goes or is reconfigured. */
  | { type: 'library' }
  /** Any file of a flow was written or deleted. */
  | { type: 'file'; flow: string; path: string }
  /** A loop's tracker or task file changed. */
  | { type: 'status'; flow: string; status: LoopStatus };

type FolderEntry = { path: string; isDirectory: boolean };

const inFlow = inProject.extend({ flow: known });
const inLoop = inFlow.extend({ loop: known });
const inArchive = inFlow.extend({ timestamp: known });

export const flows = {
  /** By name. A broken flow is listed with its problem. */
  list: oc.input(inProject).output(type<FlowEntry[]>()),
  get: oc.input(inFlow).output(type<FlowDetail>()),
  /** `name` follows `nameProblem`, and may be that of a built-in template. */
  create: oc.input(inProject.extend({ template: known, name: z.string() })).output(type<FlowDetail>()),
  /** Moves the flow to the trash, and closes its unfinished run. Refused while that is going. */
  delete: oc.input(inFlow).output(type<Trashed>()),
  config: oc.input(inFlow).output(type<ConfigText>()),
  /** All that lies directly in one of its folders, by name. */
  folder: oc.input(inFlow.extend({ path })).output(type<FolderEntry[]>()),
  /** A file that does not exist yet reads as empty. */
  read: oc.input(inFlow.extend({ path })).output(type<FileText>()),
  /**
   * `version` is that of the text that was edited. Without one, the file is replaced whatever it holds, line ends
   * included. A `ralphflow.yaml` that would break the flow is refused.
   */
  write: oc
    .input(inFlow.extend({ path, content: z.string().max(LIMITS.taskFileBytes), version: id.optional() }))
    .output(type<SaveOutcome>()),
  /** Adds a task to the loop's task file, and answers with its id. A run that is going picks it up. */
  addItem: oc.input(inLoop.extend({ title: text, text: text.default('') })).output(type<string>()),
  /** Null or empty means the agent's own default. */
  setModel: oc.input(inLoop.extend({ model: z.string().max(200).nullable() })),
  /** Records, outside the project, that the person has seen these commands. */
  approve: oc.input(inProject.extend({ flow: id, commands: z.array(text).max(10_000) })),
  /**
   * Starts or continues the flow's run, or only one loop of it, and answers with the run's id. `task` is for a flow
   * whose first loop has an `input` and no `taskFile`.
   */
  run: oc
    .input(
      inFlow.extend({
        loop: id.optional(),
        task: text.optional(),
        model: id.optional(),
        /** Loops use the agents that their `multi_agent` describes, even where that is not `enabled`. */
        multiAgent: z.boolean().optional(),
        maxIterations: z.int().min(1).optional(),
        /** The caller answers for the flow's commands, as on the command line. No approval is recorded. */
        skipApproval: z.boolean().optional(),
        host: hostName.optional(),
      }),
    )
    .output(type<string>()),
  /** Copies the flow to an archive, then empties its trackers and data files. Refused while its run is going. */
  archive: oc.input(inFlow).output(type<Archive & { folder: string }>()),
  /** Newest first. */
  archives: oc.input(inFlow).output(type<Archive[]>()),
  /** Writes what its trackers say into its `summary.md`, unless there is one. */
  summariseArchive: oc.input(inArchive).output(type<{ text: string; path: string; isSaved: boolean }>()),
  archiveFiles: oc.input(inArchive).output(type<FolderEntry[]>()),
  readArchived: oc.input(inArchive.extend({ path: known })).output(type<{ path: string; content: string }>()),
  /** Changes on disk to any flow or template of the project, whoever made them, until the caller aborts. */
  watch: oc.input(inProject).output(eventIterator(type<FlowChange>())),
};
