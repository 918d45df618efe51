// What a forge holds, in the same terms for GitHub, Gitea and Forgejo. Times are ISO 8601, in UTC.

/** Forgejo counts as Gitea. */
export type ForgeKind = 'github' | 'gitea';

/** One installation. Neither address ends in a slash. */
export interface Site {
  kind: ForgeKind;
  /** Where its pages and its repositories are. */
  url: string;
  api: string;
}

export interface RepositoryName {
  owner: string;
  name: string;
}

export interface HostedRepository extends RepositoryName {
  description: string;
  url: string;
  cloneUrl: string;
  defaultBranch: string;
  isPrivate: boolean;
  mayPush: boolean;
}

export interface PullRequest {
  number: number;
  url: string;
  /** Without the `WIP:` that marks a draft. */
  title: string;
  body: string;
  state: 'open' | 'merged' | 'closed';
  isDraft: boolean;
  head: { branch: string; commit: string };
  /** GitHub may give an older commit than the branch has now. */
  base: { branch: string; commit: string };
  /**
   * Gitea never says `some`: it has one answer for a conflict, a draft and a comparison that is under way. So only a
   * merge of the two commits settles `unknown`.
   */
  conflicts: 'none' | 'some' | 'unknown';
}

export interface PullText {
  title: string;
  body: string;
  isDraft: boolean;
}

/** `moved`: its head is no longer the expected commit. `later`: the forge is still comparing it. */
export type Merging = 'merged' | 'moved' | 'later';

export interface CommitStatus {
  name: string;
  state: 'pending' | 'passed' | 'failed';
  description: string;
  url?: string;
}

export interface CiJob {
  /** Another one each time that the job runs. */
  id: string;
  commit: string;
  name: string;
  /** `inconclusive`: it was cancelled, gave a warning or waits for a person. It has neither passed nor found a fault. */
  state: CommitStatus['state'] | 'skipped' | 'inconclusive';
  description: string;
  url?: string;
}

export interface Comment {
  id: number;
  /** A login. Empty if the account is gone. */
  author: string;
  body: string;
  at: string;
  url: string;
}

interface LinePlace {
  path: string;
  /** None for a remark on a whole file. */
  line?: number;
  /** `old` is a line that the pull request removes. */
  side: 'old' | 'new';
  hunk: string;
}

/** Something said on a pull request. */
export interface Remark extends Omit<Comment, 'id'> {
  /** Unique among the remarks of all kinds, and unchanged by an edit. */
  id: string;
  kind: 'line' | 'review' | 'comment';
  /** The same for the remarks of one conversation. */
  thread: string;
  place?: LinePlace;
  verdict?: 'approved' | 'changes-requested' | 'commented';
  /** Only Gitea tells, and only of the first remark of a conversation. */
  isResolved?: boolean;
}

export interface Issue {
  number: number;
  url: string;
  title: string;
  body: string;
  isOpen: boolean;
  labels: string[];
  author: string;
  changedAt: string;
}

/** Who put a label on. `event` is another each time, and 0 if there is no record of it. */
export interface Labelling {
  login: string;
  event: number;
  /** The issue's author, who may not write, has edited it since. */
  isOutdated?: boolean;
}

export interface Blocker extends Pick<Issue, 'number' | 'url' | 'title' | 'isOpen'> {
  /** `owner/name`, if it is in another repository. */
  elsewhere?: string;
}

export type SignInWay = 'device' | 'gh' | 'token';

export interface DeviceCode {
  code: string;
  /** The page into which it is typed. */
  url: string;
  expiresAt: number;
}

export interface CloneProgress {
  step: 'download' | 'unpack' | 'files';
  /** Of that step. */
  percent: number;
}

export interface SiteStatus {
  site: Site;
  /** There is a token. `login` is missing if the forge did not confirm it, and `problem` then says why. */
  signIn?: { from: SignInWay | 'environment'; login?: string; isMemoryOnly: boolean };
  problem?: string;
  /** The best first. */
  ways: SignInWay[];
  /** Where the person makes a token to paste. */
  tokenPage: string;
  /** The one that was set in the window. */
  appId?: string;
}

export type ProjectForge =
  | { state: 'no-remote' }
  /** The person has to give the forge's address. A remote that is a folder has no host. */
  | { state: 'unknown'; host?: string }
  /** `alias` is the remote's host, if the person said that it means this site. */
  | ({ state: 'found'; repository: RepositoryName; alias?: string } & SiteStatus);
