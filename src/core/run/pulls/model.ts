// A run's pull requests. The journal says which commit each one is at, and the branch of its name only shows that.

export const PULL_PERS = ['run', 'task'] as const;
export type PullPer = (typeof PULL_PERS)[number];

export const MEND_ROUNDS = { usual: 3, most: 100 } as const;

/** The branch of the remote that the pull requests are meant for, as it was last fetched. */
export interface Base {
  remote: string;
  branch: string;
  commit: string;
}

/** What the forge says of a pull request. `ci` and `hasConflict` are about the commit `head`. */
export interface Seen {
  state: 'open' | 'merged' | 'closed';
  head: string;
  ci: 'none' | 'pending' | 'passed' | 'failed';
  hasConflict: boolean;
}

export interface Trouble {
  kind: 'offline' | 'token' | 'protected' | 'rate-limit' | 'missing' | 'refused';
  message: string;
  /** Nothing is tried before then. */
  until?: number;
}

/** Why a pull request needs a mend. The same cause always has the same id. */
export type Cause = { id: string } & (
  | { kind: 'ci'; name: string; log: string }
  | { kind: 'remark'; author: string; text: string; path?: string; line?: number; hunk?: string }
  /** `commit` is that of the base, and has been fetched. */
  | { kind: 'conflict'; commit: string }
);

/** What makes a task one round of mending. */
export interface Mend {
  causes: Pick<Cause, 'id' | 'kind'>[];
  /** The only stage that it takes. */
  stage: string;
  /** The commit of the base that it merges in. */
  base?: string;
}

export interface Pull {
  /** Its name, here and on the remote. */
  branch: string;
  /** The newest commit of the base that we have put in it. */
  base: string;
  /** What the next task builds on, and what is to be pushed. */
  tip: string;
  /** The landings since `pushed`, in order. */
  unpushed: { item: string; commit: string }[];
  /** The remote's branch as it was last known, and since when. */
  pushed?: string;
  pushedAt?: number;
  /** Somebody else pushed that commit, so no proof is about it. */
  isTheirs?: boolean;
  number?: number;
  url?: string;
  /** As we last told the forge. */
  isDraft?: boolean;
  /** Digests of its text and of its commit status, as they were last sent. */
  described?: string;
  status?: { commit: string; digest: string };
  seen?: Seen;
  trouble?: Trouble;
  /** By the cause's id. */
  answered: string[];
  /** Its own limit on rounds, once the person has raised that. */
  rounds?: number;
  /** A mend was asked for, and the rounds or the budget did not allow it. */
  lacksMend?: boolean;
  isMergeAsked?: boolean;
  isUnwatched?: boolean;
}

/** What was done or found on the forge, and what the person says of a pull request. Each is safe to record twice. */
export type PullCommand =
  | ({ type: 'base-found' } & Base)
  /** For a run whose mends have used up its budget. */
  | { type: 'budget-raised'; runBudgetUsd: number }
  | ({ pull: string } & (
      | { type: 'pull-pushed'; commit: string }
      /** Somebody else has pushed. `holds` is the last of our unpushed commits that theirs builds on. */
      | { type: 'pull-moved'; commit: string; holds?: string }
      | { type: 'pull-opened'; number: number; url: string; isDraft: boolean; digest?: string }
      | { type: 'pull-described'; digest: string; isDraft: boolean }
      | { type: 'pull-status-set'; commit: string; digest: string }
      | { type: 'pull-seen'; seen: Seen }
      /** Without `trouble`, that is over. */
      | { type: 'pull-troubled'; trouble?: Trouble }
      | { type: 'pull-answered'; cause: string }
      | { type: 'pull-merge-asked'; isAsked: boolean }
      | { type: 'pull-watched'; isWatched: boolean }
      /** `rounds` is the new limit, counting those that have been used. */
      | { type: 'pull-rounds-allowed'; rounds: number }
      | { type: 'mend-requested'; causes: Cause[] }
    ));

export type PullFact<Type extends PullCommand['type']> = Extract<PullCommand, { type: Type }>;

export function isPullCommand(fact: { type: string } | undefined): fact is PullCommand {
  return /^(pull-.*|mend-requested|base-found|budget-raised)$/.test(fact?.type ?? '');
}
