// What the builder works on. `applyEdit` in edit.ts changes a draft, and `inspect` in inspect.ts reads one.
import type { Flow } from '../flow/flow';

/** A template or flow that is being edited. It is plain JSON, and never changed in place. */
export interface Draft {
  kind: 'template' | 'flow';
  /** Its folder's name. A flow's `name` key holds the template that it was made from. */
  name: string;
  /** The text of `ralphflow.yaml`. */
  yaml: string;
  /** By key. A loop that is cut from the text keeps its entry, so that it can be pasted back. */
  loops: Record<string, DraftLoop>;
  /** A template that is kept in the data folder, and not in the project. */
  forAllProjects?: boolean;
}

export interface DraftLoop {
  /** The text of its prompt file. */
  prompt: string;
  /** By this a loop is recognised when its key is changed in the text. */
  promptFile: string;
  /** The folder on disk that holds its files. A new loop has none. */
  origin?: string;
}

/** Keys and values as `ralphflow.yaml` has them, without defaults. */
export type Values = Record<string, unknown>;

/** The top level, a loop by its key, or a stage by its loop's key and its name. */
export interface Place {
  loop?: string;
  stage?: string;
}

export interface Point {
  x: number;
  y: number;
}

export interface NewLoop {
  /** A name that is taken gets a number. */
  name: string;
  /** The text of its prompt file. */
  prompt?: string;
  /** Further keys, such as `stages`. Its paths are filled in. Without `items` or `completion` it runs once. */
  values?: Values;
}

/** An `index` is the position afterwards, from 0. Without one, it is the last. */
export type Edit =
  /** Without a `value` the key is removed. `name` renames, at any level. `items: true` gives a loop a task file. */
  | ({ kind: 'set'; key: string; value?: unknown } & Place)
  /** With `after`, it follows that loop and is linked from it. Otherwise it is linked to nothing. */
  | ({ kind: 'add-loop'; after?: string } & NewLoop)
  /** On the link between two loops. It follows `from`. */
  | ({ kind: 'insert-loop'; from: string; to: string } & NewLoop)
  /** `values` holds at least a `name`. One that is taken gets a number. */
  | { kind: 'add-stage'; loop: string; index?: number; values: Values }
  /** The copy follows the original. */
  | { kind: 'duplicate'; loop: string; stage?: string }
  /** `into` takes a stage to another loop. */
  | { kind: 'move'; loop: string; stage?: string; index?: number; into?: string }
  /** A loop's key and folder follow its name, and its position stays. */
  | ({ kind: 'rename'; name: string } & Place)
  | { kind: 'delete'; loop: string; stage?: string }
  /** `to` waits for `from` and, unless `waitOnly`, gets its tasks. A link that closes a circle starts a new round. */
  | { kind: 'link'; from: string; to: string; waitOnly?: boolean }
  | { kind: 'unlink'; from: string; to: string }
  /** Where loops stand on the canvas, by key. `null` leaves one to the automatic layout. */
  | { kind: 'position'; points: Record<string, Point | null> }
  /** The text of a loop's prompt file, or of a stage's `prompt`. */
  | { kind: 'prompt'; loop: string; stage?: string; text: string }
  | { kind: 'yaml'; text: string };

export interface DraftProblem extends Place {
  /** An error stands in the way of saving. A warning does not. */
  severity: 'error' | 'warning';
  /** Whole sentences, for the person. */
  message: string;
  /** The key that it is about, such as `on_fail`. */
  field?: string;
  /** In `ralphflow.yaml`, from 1. */
  line: number;
  /** For a problem inside a prompt: the line in that text, from 1. */
  promptLine?: number;
}

export interface FlowOutline {
  /** Values that could not be read have their defaults. Routes and links may lead nowhere, and lists may be empty. */
  flow: Flow;
  /** The top level as it is written. */
  values: Values;
  /** By key. A stage that is written as a name alone is `{ name }` here. A classic loop has its written stages. */
  loops: Record<string, { values: Values; stages: Values[] }>;
}

export interface Inspection {
  /** Absent while the text is not valid YAML. Only `yaml` edits, and those of a loop's prompt, apply then. */
  outline?: FlowOutline;
  /** Errors first. */
  problems: DraftProblem[];
}

/** A template without loops. */
export function newDraft(name: string): Draft {
  return { kind: 'template', name, yaml: `name: ${JSON.stringify(name)}\nversion: 1\nloops: {}\n`, loops: {} };
}

/**
 * Saving renames folders. This makes a draft from before it (one in an undo stack, or one edited meanwhile) fit the disk
 * again. `sent` is the draft that was saved, and `saved` the one that came back.
 */
export function afterSave(draft: Draft, sent: Draft, saved: Draft): Draft {
  const loops = Object.entries(draft.loops).map(([key, loop]) => {
    const same = [key, ...(loop.origin ? Object.keys(sent.loops) : [])].find(
      (each) => each in sent.loops && each in saved.loops && sent.loops[each]?.origin === loop.origin,
    );
    return [key, { ...loop, origin: same && saved.loops[same]?.origin }];
  });
  return { ...draft, loops: Object.fromEntries(loops) };
}
