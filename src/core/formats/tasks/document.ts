import type { Splice } from './splice';
import type { ListedStatus, TaskPlace, TaskWarning } from './types';

/** One task as its format found it, before ids and dependencies are resolved. */
export interface Entry {
  id?: string;
  /** A list number or a leading word. It is the id only if dependency lines use such labels. */
  label?: string;
  title: string;
  text: string;
  /** More text, from places that an edit of `text` leaves alone. */
  extra?: string;
  status: ListedStatus;
  line: number;
  file?: string;
  timeoutMs?: number;
  priority?: number;
  group?: string;
  parent?: Entry;
}

/** A task, or the words by which a dependency names one or several. */
export type Reference = Entry | string;

/** Each task in `after` needs each task in `before`. */
export interface Relation {
  before: Reference[];
  after: Reference[];
  arrow?: boolean;
}

/** A stated prerequisite and its dependant: ids, or the file's words where they name no task. */
export type Edge = readonly [before: string, after: string];

/** One place where the file states dependencies. */
export interface Statement {
  line: number;
  relations: Relation[];
  /** It may be ordinary prose, so it is passed over when it names no task at all. */
  tentative?: boolean;
  /** Rewrites the place so that it states only these edges. Not in a format that is only marked. */
  restate?(edges: readonly Edge[], flip: boolean): Splice[];
}

/** Ways to write one change, plainest first. The first that reads back as intended is taken. */
export type Spellings = Splice[][];

/** What every format offers: what it found, and how to mark it in place. */
export interface TaskDocument<E extends Entry = Entry> {
  objective?: string;
  request?: string;
  entries: E[];
  statements: Statement[];
  warnings: TaskWarning[];
  /** The format's convention is top to bottom, and stated dependencies only add to that. */
  sequential?: boolean;
  /** The tool whose records these are. They are marked here, and edited there. */
  keptIn?: string;
  /** The statuses that the file's tool has no word for. They are written as to do. */
  lacks?: readonly ListedStatus[];
  mark(entry: E, status: ListedStatus): Splice[];
  /** What has to be written once, along with any marks. */
  roomForMarks?(): Splice[];
  /** For a folder, the file that a line is in. */
  locate?(line: number): TaskPlace;
}

export function isEditable(document: TaskDocument): document is EditableDocument {
  return document.keptIn === undefined;
}

export function whyReadOnly({ keptIn }: TaskDocument): string {
  return `To add, change or link these tasks, use ${keptIn}. Ralph Studio runs them and keeps their status up to date.`;
}

export interface EditableDocument<E extends Entry = Entry> extends TaskDocument<E> {
  add(id: string | undefined, title: string): Spellings;
  /** The entry above which `add` puts a task, if not at the end. */
  follower?(): E | undefined;
  setTitle(entry: E, title: string): Spellings;
  setText(entry: E, text: string): Spellings;
  link(entry: E, id: string, needs: readonly string[], flip: boolean): Spellings;
  remove(entries: readonly E[]): Splice[];
}
