import * as z from 'zod';
import { unless } from '../../core/forge/trouble';
import type { CiJob, Issue, Labelling, PullRequest, PullText, Remark } from '../../core/forge/types';
import { type Answered, CommonForge, type NewPull } from './common';
import type { Forge } from './forge';
import { logEnd } from './log-end';
import {
  commentOf,
  commentShape,
  entry,
  isSame,
  labelShape,
  login,
  marked,
  pullOf,
  pullShape,
  type RawPull,
  type RawReview,
  repositoryShape,
  text,
} from './shapes';

const lineShape = commentShape.extend({
  path: text,
  position: z.number().nullish(),
  original_position: z.number().nullish(),
  diff_hunk: text,
  resolver: login,
});
const eventShape = entry.extend({ type: text, user: login, body: text, label: labelShape.nullish() });
const linked = entry.extend({ html_url: text });
const teamShape = entry.extend({ permission: text, units_map: z.record(z.string(), z.string()).nullish() });

/** Its list cannot be narrowed to a branch, and is slow. */
const MOST_PULLS_SEARCHED = 150;
const LABEL_COLOUR = '#ededed';

/** Gitea and Forgejo. */
export class Gitea extends CommonForge implements Forge {
  protected readonly blockersPath = 'dependencies';

  protected pullOf(raw: RawPull): PullRequest {
    // Once the branch is deleted, only the label still has its name.
    return pullOf(raw, raw.head.label || raw.head.ref, raw.mergeable ? 'none' : 'unknown');
  }

  protected override async hasWriteAccess(name: string): Promise<boolean> {
    return (await super.hasWriteAccess(name).catch(unless(403))) ?? this.isEvidentWriter(name);
  }

  /**
   * Only a repository's administrators may ask about others. Anyone may list who can be assigned: the writers, and the
   * members of an organisation's teams, which may only read.
   */
  private async isEvidentWriter(name: string): Promise<boolean> {
    const assignable = await this.api.get(z.array(login), `${this.root}/assignees`);
    if (!assignable.some((each) => isSame(each, name))) return false;
    // A person's repository has no teams.
    const teams = (await this.api.list(teamShape, `${this.root}/teams`).catch(unless(405))) ?? [];
    const writing = teams.filter((team) =>
      /^(owner|admin|write)$/.test(team.units_map?.['repo.code'] ?? team.permission),
    );
    if (writing.length === teams.length) return true;
    for (const { id } of writing)
      if (await this.api.get(entry, `/teams/${id}/members/${encodeURIComponent(name)}`).catch(unless(403, 404)))
        return true;
    return false;
  }

  async findPull(head: string, base?: string): Promise<PullRequest | undefined> {
    const listing = { query: { state: 'all' }, most: MOST_PULLS_SEARCHED };
    const recent = await this.api.list(pullShape, `${this.root}/pulls`, listing);
    const found = this.pullFrom(head, recent);
    if (found || recent.length < MOST_PULLS_SEARCHED) return found;
    const ends = [base ?? (await this.repository()).defaultBranch, head].map(encodeURIComponent).join('/');
    const older = await this.api.get(pullShape, `${this.root}/pulls/${ends}`).catch(unless(404));
    return older && this.pullFrom(head, [older]);
  }

  protected createPull({ title, body, head, base, isDraft }: NewPull): Promise<RawPull> {
    return this.api.send(pullShape, 'POST', `${this.root}/pulls`, { title: marked(title, isDraft), body, head, base });
  }

  async updatePull(number: number, changes: Partial<PullText>): Promise<PullRequest> {
    const now = await this.pull(number);
    const data = { title: marked(changes.title ?? now.title, changes.isDraft ?? now.isDraft), body: changes.body };
    return this.pullOf(await this.api.send(pullShape, 'PATCH', `${this.root}/pulls/${number}`, data));
  }

  protected async requestMerge(number: number, commit: string): Promise<void> {
    const style = (await this.api.get(repositoryShape, this.root)).default_merge_style || 'merge';
    await this.api.tell('POST', `${this.root}/pulls/${number}/merge`, { Do: style, head_commit_id: commit });
  }

  async logOf(job: CiJob): Promise<string> {
    // Forgejo, and Gitea before 1.25, lack these routes.
    return logEnd((await this.actionsLog(job).catch(unless(400, 403, 404, 500))) || job.description);
  }

  /** A status links to its job's page, whose numbers are not the ids that the API wants. The link is never fetched. */
  private async actionsLog({ url = '', commit }: CiJob): Promise<string | undefined> {
    const [page, runPage] = /(\/actions\/runs\/\d+)\/jobs\/\d+$/.exec(url) ?? [];
    if (!page || !runPage) return undefined;
    const actions = `${this.root}/actions`;
    const runs = await this.api.list(linked, `${actions}/runs`, {
      field: 'workflow_runs',
      query: { head_sha: commit },
    });
    const run = runs.find((each) => each.html_url.endsWith(runPage));
    const jobs = run ? await this.api.list(linked, `${actions}/runs/${run.id}/jobs`, { field: 'jobs' }) : [];
    const job = jobs.find((each) => each.html_url.endsWith(page));
    return job && this.api.tail(`${actions}/jobs/${job.id}/logs`);
  }

  protected async lineRemarks(pull: number, reviews: RawReview[]): Promise<Remark[]> {
    const remarks: Remark[] = [];
    for (const review of reviews.filter((each) => each.state !== 'PENDING' && each.comments_count !== 0)) {
      const path = `${this.root}/pulls/${pull}/reviews/${review.id}/comments`;
      for (const raw of (await this.api.get(z.array(lineShape).nullable(), path).catch(unless(404))) ?? []) {
        const [side, line] = raw.position
          ? (['new', raw.position] as const)
          : (['old', raw.original_position || undefined] as const);
        remarks.push({
          ...commentOf(raw),
          id: `line-${raw.id}`,
          kind: 'line',
          thread: `${side}:${line}:${raw.path}`,
          place: { path: raw.path, line, side, hunk: raw.diff_hunk },
          isResolved: Boolean(raw.resolver),
        });
      }
    }
    return remarks;
  }

  /** There is no route for a reply. A remark on the same line is shown with the others there. */
  protected async answerInThread(pull: number, { place }: Answered, body: string): Promise<boolean> {
    // A new review would also send the one that the person is still writing.
    if (!place?.line || (await this.reviews(pull)).some(({ state }) => state === 'PENDING')) return false;
    const review = { event: 'COMMENT', comments: [{ path: place.path, body, [`${place.side}_position`]: place.line }] };
    // It answers 500 for a line that it cannot find.
    return Boolean(
      await this.api.send(entry, 'POST', `${this.root}/pulls/${pull}/reviews`, review).catch(unless(422, 500)),
    );
  }

  async labeller({ number, author }: Pick<Issue, 'number' | 'author'>, label: string): Promise<Labelling> {
    const events = await this.api.list(eventShape, `${this.root}/issues/${number}/timeline`);
    // The body tells putting on from taking off.
    const last = events.findLast(
      (each) => each.type === 'label' && each.body === '1' && isSame(each.label?.name, label),
    );
    if (!last) return { login: author, event: 0 };
    // It tells nothing of edits to the text.
    const isRenamed = events
      .slice(events.indexOf(last))
      .some(({ type, user }) => type === 'change_title' && user === author);
    return { login: last.user, event: last.id, isOutdated: isRenamed && !(await this.mayWrite(author)) };
  }

  async addLabel(issue: number, name: string): Promise<void> {
    const { id } =
      (await this.labelAt(this.root, name)) ??
      (await this.labelAt(`/orgs/${(await this.repository()).owner}`, name).catch(unless(403, 404))) ??
      (await this.api.send(labelShape, 'POST', `${this.root}/labels`, { name, color: LABEL_COLOUR }));
    await this.api.tell('POST', `${this.root}/issues/${issue}/labels`, { labels: [id] });
  }

  async removeLabel(issue: number, name: string): Promise<void> {
    const path = `${this.root}/issues/${issue}`;
    for (const label of await this.api.list(labelShape, `${path}/labels`))
      if (isSame(label.name, name)) await this.api.tell('DELETE', `${path}/labels/${label.id}`);
  }

  private async labelAt(path: string, name: string): Promise<{ id: number } | undefined> {
    return (await this.api.list(labelShape, `${path}/labels`)).find((label) => isSame(label.name, name));
  }
}
