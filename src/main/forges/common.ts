// The part of `Forge` in which Gitea follows GitHub's API.
import * as z from 'zod';
import { ForgeTrouble, unless } from '../../core/forge/trouble';
import type {
  Blocker,
  CiJob,
  Comment,
  CommitStatus,
  HostedRepository,
  Issue,
  Merging,
  PullRequest,
  PullText,
  Remark,
  RepositoryName,
} from '../../core/forge/types';
import { whoAmI } from './account';
import type { Api } from './api';
import {
  commentOf,
  commentShape,
  entry,
  isSame,
  issueOf,
  issueShape,
  pullShape,
  type RawPull,
  type RawReview,
  repositoryOf,
  repositoryShape,
  reviewShape,
  text,
} from './shapes';

export type NewPull = PullText & { head: string; base: string };
export type Answered = Pick<Remark, 'thread' | 'place' | 'url'>;

const ACCESS_KEPT_MS = 60_000;
/** GitHub refuses a longer description of a status. */
const LONGEST_DESCRIPTION = 140;
const STATES: Record<string, CiJob['state']> = {
  pending: 'pending',
  success: 'passed',
  failure: 'failed',
  error: 'failed',
  skipped: 'skipped',
};
const VERDICTS: Record<string, Remark['verdict']> = {
  APPROVED: 'approved',
  CHANGES_REQUESTED: 'changes-requested',
  REQUEST_CHANGES: 'changes-requested',
  COMMENTED: 'commented',
  COMMENT: 'commented',
};
const statusShape = entry.extend({ context: text, state: text, status: text, description: text, target_url: text });
const permissionShape = z.object({ permission: text, user: z.object({ type: text }).nullish() });

export abstract class CommonForge {
  /** The repository's path in the API. */
  protected readonly root: string;
  private readonly writers = new Map<string, { may: boolean; until: number }>();

  constructor(
    protected readonly api: Api,
    { owner, name }: RepositoryName,
  ) {
    this.root = `/repos/${encodeURIComponent(owner)}/${encodeURIComponent(name)}`;
  }

  /** The path below an issue at which its blockers are listed. */
  protected abstract readonly blockersPath: string;
  abstract findPull(head: string, base?: string): Promise<PullRequest | undefined>;
  protected abstract pullOf(raw: RawPull): PullRequest;
  protected abstract createPull(pull: NewPull): Promise<RawPull>;
  protected abstract requestMerge(number: number, commit: string): Promise<void>;
  protected abstract lineRemarks(pull: number, reviews: RawReview[]): Promise<Remark[]>;
  /** False if the thread cannot take it. */
  protected abstract answerInThread(pull: number, remark: Answered, body: string): Promise<boolean>;

  whoAmI(): Promise<string> {
    return whoAmI(this.api);
  }

  async repository(): Promise<HostedRepository> {
    return repositoryOf(await this.api.get(repositoryShape, this.root));
  }

  async mayWrite(login: string): Promise<boolean> {
    if (!login || login.endsWith('[bot]')) return false;
    const known = this.writers.get(login);
    if (known && Date.now() < known.until) return known.may;
    const may = await this.hasWriteAccess(login);
    this.writers.set(login, { may, until: Date.now() + ACCESS_KEPT_MS });
    return may;
  }

  protected async hasWriteAccess(login: string): Promise<boolean> {
    const path = `${this.root}/collaborators/${encodeURIComponent(login)}/permission`;
    const found = await this.api.get(permissionShape, path).catch(unless(404));
    return found?.user?.type !== 'Bot' && /^(owner|admin|maintain|write|push)$/.test(found?.permission ?? '');
  }

  async openPull(pull: NewPull): Promise<PullRequest> {
    try {
      return this.pullOf(await this.createPull(pull));
    } catch (error) {
      unless(409, 422)(error);
      const existing = await this.findPull(pull.head, pull.base);
      if (existing?.state === 'open') return existing;
      throw error;
    }
  }

  async pull(number: number): Promise<PullRequest> {
    return this.pullOf(await this.api.get(pullShape, `${this.root}/pulls/${number}`));
  }

  /** A fork may have a branch of the same name. */
  protected pullFrom(head: string, among: RawPull[]): PullRequest | undefined {
    const pulls = among
      .filter((raw) => raw.head.repo?.id === raw.base.repo?.id)
      .map((raw) => this.pullOf(raw))
      .filter((pull) => pull.head.branch === head)
      .sort((a, b) => b.number - a.number);
    return pulls.find(({ state }) => state === 'open') ?? pulls[0];
  }

  async merge(number: number, commit: string): Promise<Merging> {
    try {
      await this.requestMerge(number, commit);
      return 'merged';
    } catch (error) {
      unless(405, 409, 422)(error);
      const { state, head } = await this.pull(number);
      if (state === 'merged') return 'merged';
      if (state === 'open' && head.commit !== commit) return 'moved';
      if (error instanceof ForgeTrouble && /try (the merge )?again|out of date/i.test(error.message)) return 'later';
      throw error;
    }
  }

  setStatus(commit: string, { name, state, description, url }: CommitStatus): Promise<void> {
    return this.api.tell('POST', `${this.root}/statuses/${encodeURIComponent(commit)}`, {
      context: name,
      state: { pending: 'pending', passed: 'success', failed: 'failure' }[state],
      // GitHub also refuses characters of four bytes there.
      description: description.replace(/[\u{10000}-\u{10ffff}]/gu, '').slice(0, LONGEST_DESCRIPTION),
      target_url: url,
    });
  }

  async ci(commit: string): Promise<CiJob[]> {
    const path = `${this.root}/commits/${encodeURIComponent(commit)}/status`;
    const statuses = await this.api.list(statusShape, path, { field: 'statuses' }).catch((error) => this.absent(error));
    return newest(statuses ?? [], ({ context }) => context).map((raw) => ({
      id: `status-${raw.id}`,
      commit,
      name: raw.context,
      state: STATES[raw.state || raw.status] ?? 'inconclusive',
      description: raw.description,
      url: this.pageAt(raw.target_url),
    }));
  }

  /** Gitea's own jobs give a path. Anyone with a token may give anything, so only a web address passes. */
  protected pageAt(link: string): string | undefined {
    const url = link && URL.canParse(link, this.api.site.url) ? new URL(link, this.api.site.url) : undefined;
    return url && /^https?:$/.test(url.protocol) ? url.href : undefined;
  }

  protected reviews(pull: number): Promise<RawReview[]> {
    return this.api.list(reviewShape, `${this.root}/pulls/${pull}/reviews`);
  }

  async remarks(pull: number): Promise<Remark[]> {
    const reviews = await this.reviews(pull);
    const bodies = reviews.flatMap((raw): Remark | [] => {
      const [id, verdict] = [`review-${raw.id}`, VERDICTS[raw.state]];
      // Remarks on lines come wrapped in a review that says nothing itself.
      if (!verdict || raw.dismissed || (verdict === 'commented' && !raw.body.trim())) return [];
      const said = { author: raw.user, body: raw.body, at: raw.submitted_at, url: raw.html_url };
      return { ...said, id, kind: 'review', thread: id, verdict };
    });
    const comments = (await this.comments(pull)).map(
      (each): Remark => ({ ...each, id: `comment-${each.id}`, kind: 'comment', thread: `comment-${each.id}` }),
    );
    return [...bodies, ...(await this.lineRemarks(pull, reviews)), ...comments].sort(
      (a, b) => a.at.localeCompare(b.at) || a.id.localeCompare(b.id, 'en', { numeric: true }),
    );
  }

  async answer(pull: number, remark: Answered, body: string): Promise<void> {
    if (remark.place && (await this.answerInThread(pull, remark, body))) return;
    await this.addComment(pull, remark.url ? `In answer to ${remark.url}\n\n${body}` : body);
  }

  async issues(label: string): Promise<Issue[]> {
    // A comma would part two labels. Gitea ignores a label that it does not know, and lists everything.
    const query = {
      state: 'open',
      ...(this.api.site.kind === 'gitea' && { type: 'issues' }),
      ...(!label.includes(',') && { labels: label }),
    };
    return (await this.api.list(issueShape, `${this.root}/issues`, { query }))
      .flatMap((raw) => (raw.pull_request ? [] : issueOf(raw)))
      .filter(({ labels }) => labels.some((each) => isSame(each, label)))
      .sort((a, b) => a.number - b.number);
  }

  async issue(number: number): Promise<Issue | undefined> {
    const raw = await this.api.get(issueShape, `${this.root}/issues/${number}`).catch((error) => this.absent(error));
    // One that was moved to another repository redirects there.
    return raw && !raw.pull_request && raw.number === number ? issueOf(raw) : undefined;
  }

  async isOpen(number: number, elsewhere?: string): Promise<boolean | undefined> {
    const root = elsewhere ? `/repos/${elsewhere.split('/').map(encodeURIComponent).join('/')}` : this.root;
    const raw = await this.api
      .get(issueShape, `${root}/issues/${number}`)
      .catch((error) => (elsewhere ? unless(403, 404, 410)(error) : this.absent(error)));
    return raw && issueOf(raw).isOpen;
  }

  async blockers(issue: number): Promise<Blocker[]> {
    const path = `${this.root}/issues/${issue}/${this.blockersPath}`;
    const found = (await this.api.list(issueShape, path).catch(unless(404, 410))) ?? [];
    if (found.length === 0) return [];
    const { owner, name } = await this.repository();
    return found.map((raw) => {
      const { number, url, title, isOpen } = issueOf(raw);
      const home = raw.repository?.full_name || raw.repository_url.split('/').slice(-2).join('/');
      return { number, url, title, isOpen, ...(!isSame(home, `${owner}/${name}`) && { elsewhere: home }) };
    });
  }

  async comments(number: number): Promise<Comment[]> {
    return (await this.api.list(commentShape, `${this.root}/issues/${number}/comments`)).map(commentOf);
  }

  async addComment(number: number, body: string): Promise<Comment> {
    return commentOf(await this.api.send(commentShape, 'POST', `${this.root}/issues/${number}/comments`, { body }));
  }

  editComment(id: number, body: string): Promise<void> {
    return this.api.tell('PATCH', `${this.root}/issues/comments/${id}`, { body });
  }

  /** For `catch`. A token that has lost its access gets a 404 too, which must not read as "there is none". */
  protected async absent(error: unknown): Promise<undefined> {
    unless(404, 410)(error);
    await this.repository();
    return undefined;
  }
}

/** The one with the highest id for each key. */
export function newest<T extends { id: number }>(all: T[], keyOf: (each: T) => string): T[] {
  return [...new Map(all.toSorted((a, b) => a.id - b.id).map((each) => [keyOf(each), each])).values()];
}
