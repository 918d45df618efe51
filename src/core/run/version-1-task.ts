import type { Task } from './task';

/** What a task also has if it began under version 1 of the journal. */
export type Version1Task = Task & {
  base?: string;
  head?: string;
  /** The person's own edits in the project folder, and the ref that held them as they were. */
  foreign?: string[];
  backup?: string;
  /** Files that were changed but not committed, because they held the person's edits too. */
  left?: string[];
  /** The person has allowed its changes to the tests, on a question that named them another way. */
  isAllowed?: boolean;
};

export function asVersion1(task: Task): Version1Task {
  return task;
}
