export type ListedStatus = 'todo' | 'running' | 'done' | 'failed' | 'skipped';

/** The issue on GitHub, Gitea or Linear that a task comes from. */
export interface IssueLink {
  /** Such as `#12` or `ENG-12`. */
  reference: string;
  url: string;
  /** The repository's address, or `linear`. */
  place: string;
  /** How often it has been opened again. What was done for it before that no longer counts. */
  opening: number;
}

export interface TaskPlace {
  line: number;
  /** Where the tasks are a folder, the file in it. */
  part?: string;
  issue?: IssueLink;
}

export interface ListedTask extends TaskPlace {
  /** As the file spells it. A task without one gets an id that survives tasks being added around it. */
  id: string;
  title: string;
  /** What the file says about the task beyond its title: description, acceptance criteria, nested lines. */
  text: string;
  status: ListedStatus;
  /** Only the prerequisites that the file states. */
  needs: string[];
  /** Every prerequisite: `needs`, plus the order implied by groups or by a file that states none. */
  waitsFor: string[];
  /** A linked file, as written. */
  file?: string;
  timeoutMs?: number;
  /** Why its issue cannot be started. It is in no batch. */
  heldBack?: string;
}

export interface TaskWarning extends TaskPlace {
  message: string;
}

export interface TaskFile {
  /** The file's title or objective. */
  objective?: string;
  /** What the person asked for, of which each task is a part. */
  request?: string;
  tasks: ListedTask[];
  warnings: TaskWarning[];
  /** The arrows look as if they point from a task to its prerequisite. */
  looksReversed: boolean;
  /** The file has arrow lines, so `flip` has an effect. */
  hasArrows: boolean;
  /** False when the file states no order at all, so `independent` has an effect. */
  statesOrder: boolean;
  /** Why the tasks can be marked but not edited. */
  readOnly?: string;
}

export interface ReadOptions {
  /** Read `A -> B` as "B finishes first". */
  flip?: boolean;
  /** A file that states no order runs all at once, not from top to bottom. */
  independent?: boolean;
  /** A file without tasks is not an error: others will fill it. */
  allowEmpty?: boolean;
}

export type TaskEdit =
  | { kind: 'add'; title: string; text?: string; needs?: string[] }
  | { kind: 'change'; id: string; title?: string; text?: string }
  | { kind: 'link' | 'unlink'; id: string; needs: string }
  | { kind: 'remove'; id: string };
