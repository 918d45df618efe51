import type { Blocking } from '../../../core/formats/tasks/issues/order';
import type { IssueState, Standing } from '../../../core/run/issues/standing';

export interface TrackedIssue {
  id: string;
  reference: string;
  url: string;
  title: string;
  body: string;
  author: string;
  changedAt: string;
  isOpen: boolean;
  /** It has the label, or is in the project. */
  isChosen: boolean;
  shown?: IssueState;
}

/** Who made an issue one of the tasks. `event` is another each time that they do. */
export interface Vouching {
  login: string;
  event: number;
  /** Somebody who may not write has edited it since. */
  isOutdated?: boolean;
}

/** One label of a repository, or one project of Linear's. A request that fails throws, and never reads as "none". */
export interface IssueTracker {
  /** See `IssueLink`. */
  readonly place: string;
  /** What to tell the person, in the tracker's own terms. */
  readonly words: { unchosen: string; edited: string; reopen: string; unvouched(login: string): string };

  /** The open ones, oldest first. It may stop once it has more than `most`. */
  list(most: number): Promise<TrackedIssue[]>;
  /** Undefined if it was deleted or moved away. */
  find(id: string): Promise<TrackedIssue | undefined>;
  vouching(issue: TrackedIssue): Promise<Vouching>;
  mayWrite(login: string): Promise<boolean>;
  /** Oldest first, without ours. */
  comments(id: string): Promise<{ author: string; body: string }[]>;
  /** The tracker's own links, and those that `body` names. `open` has the ids that are known to be open. */
  blockers(id: string, body: string, open: ReadonlySet<string>): Promise<Blocking[]>;
  /** Sets the issue's state and our one comment, and gives the state that it shows then. Safe to repeat. */
  show(issue: TrackedIssue, standing: Standing): Promise<IssueState | undefined>;
}
