import * as z from 'zod';
import { ForgeTrouble, unless } from '../../core/forge/trouble';
import type { CiJob, Issue, Labelling, PullRequest, PullText, Remark } from '../../core/forge/types';
import { type Answered, CommonForge, type NewPull, newest } from './common';
import type { Forge } from './forge';
import { lastEdit, resolvedThreads } from './github-queries';
import { logEnd } from './log-end';
import {
  commentOf,
  commentShape,
  entry,
  isSame,
  login,
  marked,
  pullOf,
  pullShape,
  type RawPull,
  type RawReview,
  text,
} from './shapes';

const number = z.number().nullish();
const lineShape = commentShape.extend({
  node_id: text,
  path: text,
  line: number,
  original_line: number,
  side: text,
  diff_hunk: text,
  in_reply_to_id: number,
  pull_request_review_id: number,
});
const checkShape = entry.extend({
  name: text,
  status: text,
  conclusion: text,
  html_url: text,
  app: z.object({ slug: text }).nullish(),
  check_suite: entry.nullish(),
  output: z.object({ title: text, summary: text, text }).nullish(),
});
type RawCheck = z.infer<typeof checkShape>;
const runShape = entry.extend({ check_suite_id: number, workflow_id: number, event: text });
const eventShape = entry.extend({
  event: text,
  created_at: text,
  actor: login,
  label: z.object({ name: text }).nullish(),
});

const CONCLUSIONS: Record<string, CiJob['state']> = {
  success: 'passed',
  failure: 'failed',
  timed_out: 'failed',
  startup_failure: 'failed',
  neutral: 'skipped',
  skipped: 'skipped',
};
/** The first keeps the commits that were proven. */
const MERGE_METHODS = ['merge', 'squash', 'rebase'];

const says = (error: unknown, words: RegExp): boolean => error instanceof ForgeTrouble && words.test(error.message);

/** github.com, Enterprise Cloud and Enterprise Server. */
export class GitHub extends CommonForge implements Forge {
  protected readonly blockersPath = 'dependencies/blocked_by';

  protected pullOf(raw: RawPull): PullRequest {
    // It is null until GitHub has compared the branches, and missing in a list.
    return pullOf(raw, raw.head.ref, raw.mergeable ? 'none' : raw.mergeable === false ? 'some' : 'unknown');
  }

  async findPull(head: string): Promise<PullRequest | undefined> {
    // The remote may still name an earlier owner.
    const query = { state: 'all', head: `${(await this.repository()).owner}:${head}` };
    return this.pullFrom(head, await this.api.list(pullShape, `${this.root}/pulls`, { query }));
  }

  protected createPull({ title, body, head, base, isDraft }: NewPull): Promise<RawPull> {
    const create = (more: object): Promise<RawPull> =>
      this.api.send(pullShape, 'POST', `${this.root}/pulls`, { body, head, base, ...more });
    return create({ title, draft: isDraft }).catch((error) => {
      if (isDraft && says(error, /draft.* not supported/i)) return create({ title: marked(title, true) });
      throw error;
    });
  }

  async updatePull(pull: number, changes: Partial<PullText>): Promise<PullRequest> {
    const path = `${this.root}/pulls/${pull}`;
    const raw = await this.api.get(pullShape, path);
    const { isDraft = this.pullOf(raw).isDraft, title = raw.title, body } = changes;
    const flips = changes.isDraft !== undefined && isDraft !== Boolean(raw.draft);
    const isRealDraft = flips ? await this.setDraft(raw, isDraft) : raw.draft;
    const data = { title: marked(title, isDraft && !isRealDraft), body };
    return this.pullOf(await this.api.send(pullShape, 'PATCH', path, data));
  }

  /** Gives whether it is a draft now. */
  private async setDraft({ node_id: id, number: pull }: RawPull, isDraft: boolean): Promise<boolean> {
    const name = isDraft ? 'convertPullRequestToDraft' : 'markPullRequestReadyForReview';
    try {
      await this.api.graphql(
        z.unknown(),
        `mutation($id: ID!) { ${name}(input: {pullRequestId: $id}) { clientMutationId } }`,
        { id },
      );
      return isDraft;
    } catch (error) {
      if (isDraft && says(error, /not supported/i)) return false;
      unless(404)(error);
      // A server without GraphQL may take it as a field.
      return Boolean((await this.api.send(pullShape, 'PATCH', `${this.root}/pulls/${pull}`, { draft: isDraft })).draft);
    }
  }

  /** Both the repository and the branch's rules can forbid a method, and only trying tells of both. */
  protected async requestMerge(pull: number, sha: string): Promise<void> {
    for (const method of MERGE_METHODS) {
      try {
        return await this.api.tell('PUT', `${this.root}/pulls/${pull}/merge`, { sha, merge_method: method });
      } catch (error) {
        const isForbidden = says(
          error,
          /(merges|merge commits) are not allowed|not contain merge commits|method is not/i,
        );
        if (!isForbidden || method === MERGE_METHODS.at(-1)) throw error;
      }
    }
  }

  override async ci(commit: string): Promise<CiJob[]> {
    const statuses = await super.ci(commit);
    const checks = (await this.newestChecks(commit)).map(
      (raw): CiJob => ({
        id: `check-${raw.id}`,
        commit,
        name: raw.name,
        state: raw.status === 'completed' ? (CONCLUSIONS[raw.conclusion] ?? 'inconclusive') : 'pending',
        description: raw.output?.title || raw.conclusion.replaceAll('_', ' '),
        url: this.pageAt(raw.html_url),
      }),
    );
    return [...statuses, ...checks];
  }

  /** A job that ran again replaces the earlier one. One of the same name in another workflow does not. */
  private async newestChecks(commit: string): Promise<RawCheck[]> {
    const all = await this.checkRuns(commit);
    const nameOf = ({ app, name }: RawCheck): string => `${app?.slug} ${name}`;
    if (new Set(all.map(nameOf)).size === all.length) return all;
    const runs = (await this.workflowRuns(commit).catch(unless(403, 404))) ?? [];
    const workflows = new Map(runs.map((run) => [run.check_suite_id, `${run.workflow_id} ${run.event}`]));
    return newest(all, (raw) => `${workflows.get(raw.check_suite?.id)} ${nameOf(raw)}`);
  }

  private workflowRuns(commit: string): Promise<z.infer<typeof runShape>[]> {
    return this.api.list(runShape, `${this.root}/actions/runs`, {
      field: 'workflow_runs',
      query: { head_sha: commit },
    });
  }

  private async checkRuns(commit: string): Promise<RawCheck[]> {
    const path = `${this.root}/commits/${encodeURIComponent(commit)}/check-runs`;
    try {
      return (await this.api.list(checkShape, path, { field: 'check_runs' }).catch(unless(404, 422))) ?? [];
    } catch (error) {
      unless(403)(error);
    }
    // A fine-grained token may be shown no check runs. The jobs of Actions are check runs, under the same ids.
    const jobs: RawCheck[] = [];
    for (const { id, check_suite_id: suite } of await this.workflowRuns(commit))
      for (const job of await this.api.list(checkShape, `${this.root}/actions/runs/${id}/jobs`, { field: 'jobs' }))
        jobs.push({ ...job, check_suite: suite ? { id: suite } : undefined });
    return jobs;
  }

  async logOf(job: CiJob): Promise<string> {
    const id = /^check-(\d+)$/.exec(job.id)?.[1];
    if (!id) return logEnd(job.description);
    const check = await this.api.get(checkShape, `${this.root}/check-runs/${id}`).catch(unless(403, 404));
    const isOfActions = !check || check.app?.slug === 'github-actions';
    // Logs expire, and the token may not be for them.
    const log =
      isOfActions && (await this.api.tail(`${this.root}/actions/jobs/${id}/logs`).catch(unless(403, 404, 410)));
    return logEnd(
      log ||
        Object.values(check?.output ?? {})
          .filter(Boolean)
          .join('\n\n') ||
        job.description,
    );
  }

  protected async lineRemarks(pull: number, reviews: RawReview[]): Promise<Remark[]> {
    const unsent = reviews.flatMap(({ id, state }) => (state === 'PENDING' ? id : []));
    const all = await this.api.list(lineShape, `${this.root}/pulls/${pull}/comments`);
    const resolved = all.length ? await resolvedThreads(this.api, await this.repository(), pull) : [];
    const firsts = all.flatMap(({ id, node_id: node }) => (resolved.includes(node) ? id : []));
    return all
      .filter((raw) => !unsent.includes(raw.pull_request_review_id ?? 0))
      .map((raw) => ({
        ...commentOf(raw),
        id: `line-${raw.id}`,
        kind: 'line',
        thread: `line-${raw.in_reply_to_id ?? raw.id}`,
        isResolved: firsts.includes(raw.in_reply_to_id ?? raw.id),
        place: {
          path: raw.path,
          // It has no line once a later commit has changed that.
          line: raw.line ?? raw.original_line ?? undefined,
          side: raw.side === 'LEFT' ? 'old' : 'new',
          hunk: raw.diff_hunk,
        },
      }));
  }

  protected async answerInThread(pull: number, { thread }: Answered, body: string): Promise<boolean> {
    const path = `${this.root}/pulls/${pull}/comments/${Number(thread.replace('line-', ''))}/replies`;
    // The thread may be deleted, and a person with an unsent review cannot reply beside it.
    return Boolean(await this.api.send(entry, 'POST', path, { body }).catch(unless(404, 422)));
  }

  async labeller({ number: issue, author }: Pick<Issue, 'number' | 'author'>, label: string): Promise<Labelling> {
    const events = await this.api.list(eventShape, `${this.root}/issues/${issue}/events`);
    const last = events.findLast((each) => each.event === 'labeled' && isSame(each.label?.name, label));
    if (!last) return { login: author, event: 0 };
    const labelling = { login: last.actor, event: last.id };
    if (await this.mayWrite(author)) return labelling;
    const isRenamed = events
      .slice(events.indexOf(last))
      .some((each) => each.event === 'renamed' && each.actor === author);
    const edit = await lastEdit(this.api, await this.repository(), issue);
    const isRewritten = edit?.editor === author && Date.parse(edit.lastEditedAt) >= Date.parse(last.created_at);
    return { ...labelling, isOutdated: isRenamed || isRewritten };
  }

  addLabel(issue: number, label: string): Promise<void> {
    return this.api.tell('POST', `${this.root}/issues/${issue}/labels`, { labels: [label] });
  }

  async removeLabel(issue: number, label: string): Promise<void> {
    const path = `${this.root}/issues/${issue}/labels/${encodeURIComponent(label)}`;
    await this.api.tell('DELETE', path).catch((error) => this.absent(error));
  }
}
