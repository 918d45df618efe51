// The answers that GitHub and Gitea have in common, and what we take from them.
import * as z from 'zod';
import type { Comment, HostedRepository, Issue, PullRequest } from '../../core/forge/types';

export const text = z
  .string()
  .nullish()
  .transform((value) => value ?? '');
export const login = z
  .object({ login: z.string() })
  .nullish()
  .transform((user) => user?.login ?? '');
/** Gitea gives times in its own zone. */
const time = text.transform((value) => new Date(Date.parse(value) || 0).toISOString());
const flag = z.boolean().nullish();
export const entry = z.object({ id: z.number() });
export const labelShape = entry.extend({ name: z.string() });

export const repositoryShape = entry.extend({
  name: z.string(),
  owner: login,
  description: text,
  html_url: text,
  clone_url: text,
  default_branch: text,
  private: flag,
  archived: flag,
  permissions: z.object({ push: flag }).nullish(),
  default_merge_style: text,
});

/** A forge that does not say whether the token may push leaves it to the push. */
export function repositoryOf(raw: z.infer<typeof repositoryShape>): HostedRepository {
  return {
    owner: raw.owner,
    name: raw.name,
    description: raw.description,
    url: raw.html_url,
    cloneUrl: raw.clone_url,
    defaultBranch: raw.default_branch,
    isPrivate: Boolean(raw.private),
    mayPush: !raw.archived && (raw.permissions?.push ?? true),
  };
}

const end = z.object({ ref: text, label: text, sha: text, repo: entry.nullish() });
export const pullShape = entry.extend({
  node_id: text,
  number: z.number(),
  html_url: text,
  title: text,
  body: text,
  state: z.string(),
  merged_at: text,
  draft: flag,
  mergeable: flag,
  head: end,
  base: end,
});
export type RawPull = z.infer<typeof pullShape>;

const DRAFT_MARK = /^(WIP:|\[WIP\])\s*/i;

/** Gitea's only way to mark a draft, and ours on GitHub's plans that have none. */
export function marked(title: string, isDraft: boolean): string {
  return `${isDraft ? 'WIP: ' : ''}${title.replace(DRAFT_MARK, '')}`;
}

export function pullOf(raw: RawPull, branch: string, conflicts: PullRequest['conflicts']): PullRequest {
  return {
    number: raw.number,
    url: raw.html_url,
    title: marked(raw.title, false),
    body: raw.body,
    state: raw.merged_at ? 'merged' : raw.state === 'open' ? 'open' : 'closed',
    isDraft: Boolean(raw.draft) || DRAFT_MARK.test(raw.title),
    head: { branch, commit: raw.head.sha },
    base: { branch: raw.base.ref, commit: raw.base.sha },
    conflicts,
  };
}

export const commentShape = entry.extend({ user: login, body: text, created_at: time, html_url: text });

export function commentOf(raw: z.infer<typeof commentShape>): Comment {
  return { id: raw.id, author: raw.user, body: raw.body, at: raw.created_at, url: raw.html_url };
}

export const reviewShape = entry.extend({
  user: login,
  body: text,
  state: text,
  dismissed: flag,
  submitted_at: time,
  html_url: text,
  comments_count: z.number().nullish(),
});
export type RawReview = z.infer<typeof reviewShape>;

export const issueShape = entry.extend({
  number: z.number(),
  html_url: text,
  title: text,
  body: text,
  state: z.string(),
  user: login,
  updated_at: time,
  labels: z.array(labelShape).nullish(),
  pull_request: z.object({}).nullish(),
  repository: z.object({ full_name: text }).nullish(),
  repository_url: text,
});

export function issueOf(raw: z.infer<typeof issueShape>): Issue {
  return {
    number: raw.number,
    url: raw.html_url,
    title: raw.title,
    body: raw.body,
    isOpen: raw.state === 'open',
    labels: raw.labels?.map(({ name }) => name) ?? [],
    author: raw.user,
    changedAt: raw.updated_at,
  };
}

/** Logins, labels and repositories are the same in capitals. */
export function isSame(one: string | undefined, other: string): boolean {
  return one?.toLowerCase() === other.toLowerCase();
}
