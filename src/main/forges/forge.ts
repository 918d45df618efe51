import type {
  Blocker,
  CiJob,
  Comment,
  CommitStatus,
  HostedRepository,
  Issue,
  Labelling,
  Merging,
  PullRequest,
  PullText,
  Remark,
} from '../../core/forge/types';

/** One repository on a forge, as one token sees it. Every failure is a `ForgeTrouble`. */
export interface Forge {
  /** The token's login. An app's token, as in GitHub Actions, has none and fails. */
  whoAmI(): Promise<string>;
  repository(): Promise<HostedRepository>;
  /** False for a bot, and for anyone of whom the forge will not say. It may be a minute old. */
  mayWrite(login: string): Promise<boolean>;

  /** The pull request from a branch of this repository: the open one, else the newest. `base` speeds up the search. */
  findPull(head: string, base?: string): Promise<PullRequest | undefined>;
  /** Gives the branch's open pull request if the forge has one already. Ask `findPull` first for a closed one. */
  openPull(pull: PullText & { head: string; base: string }): Promise<PullRequest>;
  updatePull(number: number, changes: Partial<PullText>): Promise<PullRequest>;
  pull(number: number): Promise<PullRequest>;
  /** Only if its head is still `commit`. Safe to repeat. */
  merge(number: number, commit: string): Promise<Merging>;

  setStatus(commit: string, status: CommitStatus): Promise<void>;
  /** The newest job of each name. Our own status is among them. */
  ci(commit: string): Promise<CiJob[]>;
  /** The end of the job's log, or else whatever it reported. */
  logOf(job: CiJob): Promise<string>;

  /** Oldest first, and our own among them. */
  remarks(pull: number): Promise<Remark[]>;
  /** In the remark's thread, or else as a comment that links to it. Each call adds one. */
  answer(pull: number, remark: Pick<Remark, 'thread' | 'place' | 'url'>, body: string): Promise<void>;

  /** The open issues with this label, oldest first. */
  issues(label: string): Promise<Issue[]>;
  /** Undefined if it was deleted, or is a pull request. */
  issue(number: number): Promise<Issue | undefined>;
  /** Who last put the label on. Without a record of that, the issue's author. */
  labeller(issue: Pick<Issue, 'number' | 'author'>, label: string): Promise<Labelling>;
  /** Of an issue or a pull request, here or in the repository `owner/name`. Undefined if there is none to be seen. */
  isOpen(number: number, elsewhere?: string): Promise<boolean | undefined>;
  blockers(issue: number): Promise<Blocker[]>;
  /** Of an issue or a pull request, oldest first. */
  comments(number: number): Promise<Comment[]>;
  addComment(number: number, body: string): Promise<Comment>;
  editComment(id: number, body: string): Promise<void>;
  /** Makes the label if there is none. Like `removeLabel`, it is safe to repeat. */
  addLabel(issue: number, label: string): Promise<void>;
  removeLabel(issue: number, label: string): Promise<void>;
}
