import { blockersIn } from '../../../core/formats/tasks/issues/blocked-by';
import type { Blocking } from '../../../core/formats/tasks/issues/order';
import { LIMITS } from '../../../core/limits';
import { Problem } from '../../../core/problem';
import { COMMENT_LEAD, commentOf, type IssueState, meaningOf, type Standing } from '../../../core/run/issues/standing';
import { linearIdOf, linearProblem, requestLinear } from '../../flows/verified-task/linear-api';
import {
  type LinearComment,
  type LinearIssue,
  type Page,
  LINEAR_QUERIES as QUERIES,
  type Relation,
  type WorkflowState,
} from './linear-queries';
import type { IssueTracker, TrackedIssue, Vouching } from './tracker';

const TIME_LIMIT_MS = 60_000;
const MOST_LISTED = 2000;
const ENDED = ['completed', 'canceled', 'duplicate'];
const MEMBER = 'member';

/** The issues of one project. Whoever is in the workspace may write, and what comes from outside waits in triage. */
export class LinearTracker implements IssueTracker {
  readonly place = 'linear';
  readonly words: IssueTracker['words'] = {
    unchosen: 'Its issue is no longer in the project.',
    edited: 'Say in a comment what else is wanted.',
    reopen: 'To have it done again, move it back to a state before it was started.',
    unvouched: () => 'It is left out, because it is still in triage. To have it done, accept it.',
  };
  private projectId?: Promise<string>;
  private readonly inTriage = new Set<string>();

  constructor(
    private readonly key: string,
    private readonly project: string,
  ) {}

  async list(most: number): Promise<TrackedIssue[]> {
    const id = await this.idOfProject();
    const issues = await this.all<LinearIssue>(QUERIES.issues, id, ['project', 'issues'], most);
    return issues
      .toSorted((a, b) => a.createdAt.localeCompare(b.createdAt))
      .map((issue) => this.tracked(issue, id))
      .filter(({ isOpen }) => isOpen);
  }

  async find(id: string): Promise<TrackedIssue | undefined> {
    // A key that has lost its access finds no issue either, and then no project.
    const project = await this.idOfProject();
    const issue = await this.issue(id);
    // In another team it has another identifier, and is another task.
    return issue?.identifier === id ? this.tracked(issue, project) : undefined;
  }

  async vouching({ id }: TrackedIssue): Promise<Vouching> {
    return { login: this.inTriage.has(id) ? '' : MEMBER, event: 0 };
  }

  async mayWrite(login: string): Promise<boolean> {
    return login !== '';
  }

  async comments(id: string): Promise<{ author: string; body: string }[]> {
    return (await this.commentsOn(id)).flatMap(({ user, body }) =>
      user && !user.app && !body.startsWith(COMMENT_LEAD) ? { author: user.name, body } : [],
    );
  }

  async blockers(id: string, body: string, open: ReadonlySet<string>): Promise<Blocking[]> {
    const relations = await this.all<Relation>(QUERIES.relations, id, ['issue', 'inverseRelations']);
    const found = relations.filter(({ type }) => type === 'blocks').map(({ issue }) => blockingOf(issue));
    for (const { id: named } of blockersIn(body).slice(0, LIMITS.issueBlockers)) {
      if (found.some((each) => each.id === named)) continue;
      const issue = open.has(named) ? undefined : await this.issue(named);
      found.push(
        issue ? blockingOf(issue) : { id: named, reference: named, state: open.has(named) ? 'open' : 'missing' },
      );
    }
    return found;
  }

  async show({ id }: TrackedIssue, standing: Standing): Promise<IssueState | undefined> {
    type Found = Pick<LinearIssue, 'id' | 'state'> & { team: { states: { nodes: WorkflowState[] } } };
    const { issue } = (await this.ask<{ issue: Found }>(QUERIES.states, { id })) ?? {};
    if (!issue) return undefined;
    const next = nextState(issue.state, issue.team.states.nodes, standing);
    if (next) await this.change(QUERIES.move, { id: issue.id, input: { stateId: next.id } });

    const body = commentOf(standing);
    const ours = (await this.commentsOn(id)).find((each) => each.user?.isMe && each.body.startsWith(COMMENT_LEAD));
    if (!ours && meaningOf(standing).state) await this.change(QUERIES.comment, { input: { issueId: issue.id, body } });
    if (ours && ours.body !== body) await this.change(QUERIES.edit, { id: ours.id, input: { body } });
    // An issue has one attachment for each address, however often it is made.
    if (standing.pull)
      await this.change(QUERIES.attach, { input: { issueId: issue.id, url: standing.pull, title: 'Pull request' } });
    return shownBy(next ?? issue.state);
  }

  private idOfProject(): Promise<string> {
    const find = async (): Promise<string> => {
      const byId = await this.ask<{ project: { id: string } }>(QUERIES.project, { id: linearIdOf(this.project) });
      if (byId?.project) return byId.project.id;
      const named = await this.ask<{ projects: { nodes: { id: string }[] } }>(QUERIES.named, { name: this.project });
      const [first, second] = named?.projects.nodes ?? [];
      if (second) throw new Problem(`Linear has several projects called “${this.project}”. Give the address of one.`);
      if (!first) throw new Problem(`Linear has no project “${this.project}” that this key may see.`, 'not-found');
      return first.id;
    };
    this.projectId ??= find();
    return this.projectId;
  }

  private async issue(id: string): Promise<LinearIssue | undefined> {
    return (await this.ask<{ issue: LinearIssue }>(QUERIES.issue, { id }))?.issue;
  }

  private async commentsOn(id: string): Promise<LinearComment[]> {
    const comments = await this.all<LinearComment>(QUERIES.comments, id, ['issue', 'comments']);
    return comments.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt));
  }

  private tracked(issue: LinearIssue, project: string): TrackedIssue {
    const { identifier: id, url, title, description, updatedAt, state } = issue;
    if (state.type === 'triage') this.inTriage.add(id);
    return {
      id,
      reference: id,
      url,
      title,
      body: description ?? '',
      author: issue.creator ? MEMBER : '',
      changedAt: updatedAt,
      isOpen: isOpen(issue),
      isChosen: issue.project?.id === project,
      shown: shownBy(state),
    };
  }

  private async all<Node>(
    query: string,
    id: string,
    [owner, list]: [string, string],
    most = MOST_LISTED,
  ): Promise<Node[]> {
    const nodes: Node[] = [];
    for (let after: string | null = null; ; ) {
      const data: Record<string, Record<string, Page<Node>>> | undefined = await this.ask(query, { id, after });
      const page: Page<Node> | undefined = data?.[owner]?.[list];
      if (!page) throw new Problem(`Linear no longer has that ${owner}, or this key may not see it.`, 'not-found');
      nodes.push(...page.nodes);
      if (!page.pageInfo.hasNextPage || !page.nodes.length || nodes.length > most) return nodes;
      after = page.pageInfo.endCursor;
    }
  }

  private async change(mutation: string, variables: object): Promise<void> {
    const [result] = Object.values((await this.ask<Record<string, { success: boolean }>>(mutation, variables)) ?? {});
    if (!result?.success) throw new Problem('Linear did not take the change to an issue.');
  }

  private ask<Data>(query: string, variables: object): Promise<Data | undefined> {
    const signal = AbortSignal.timeout(TIME_LIMIT_MS);
    return requestLinear<Data>(this.key, query, variables, signal).catch((error: Error) => {
      throw linearProblem('Cannot use Linear.', error, this.key, signal);
    });
  }
}

function isOpen({ archivedAt, state }: Relation['issue']): boolean {
  return !archivedAt && !ENDED.includes(state.type);
}

function blockingOf(issue: Relation['issue']): Blocking {
  return { id: issue.identifier, reference: issue.identifier, state: isOpen(issue) ? 'open' : 'closed' };
}

function shownBy({ name, type }: LinearIssue['state']): IssueState | undefined {
  if (type !== 'started') return undefined;
  return /review/i.test(name) ? 'in review' : 'working';
}

/** Undefined where it can stay. One that a person has closed is never moved. */
function nextState(now: LinearIssue['state'], all: WorkflowState[], standing: Standing): WorkflowState | undefined {
  const states = all.toSorted((a, b) => a.position - b.position);
  if (ENDED.includes(now.type)) return undefined;
  if (standing.kind === 'merged') return states.find(({ type }) => type === 'completed');
  const { state } = meaningOf(standing);
  if (!state) return shownBy(now) && states.find(({ type }) => type === 'unstarted');
  const showing = (wanted: IssueState): WorkflowState | undefined => states.find((each) => shownBy(each) === wanted);
  const next = ((state === 'in review' || state === 'done') && showing('in review')) || showing('working');
  return next && shownBy(next) !== shownBy(now) ? next : undefined;
}
