import type { LinearError } from '@linear/sdk';
import { bullets, paragraphs } from '../../../core/formats/markdown';
import { messageOf, Problem } from '../../../core/problem';
import { durationWords } from '../../../core/run/words';

const TIME_LIMIT_MS = 60_000;
const MAX_PAGES = 10;

const listOf = (field: string, parts: string): string =>
  `${field}(first: 100, after: $after) { nodes { ${parts} } pageInfo { hasNextPage endCursor } }`;
const ISSUE = `query Issue($id: String!, $after: String) { issue(id: $id) {
  identifier title description url state { name } labels { nodes { name } }
  ${listOf('comments', 'body createdAt user { name }')} } }`;
const PROJECT = `query Project($id: String!, $after: String) { project(id: $id) {
  name description content url ${listOf('issues', 'identifier title state { name }')} } }`;

interface Page<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

interface IssueHead {
  identifier: string;
  title: string;
  state: { name: string };
}

interface Issue extends IssueHead {
  description: string | null;
  url: string;
  labels: { nodes: { name: string }[] };
  comments: Page<{ body: string; createdAt: string; user: { name: string } | null }>;
}

interface Project {
  name: string;
  description: string;
  content: string | null;
  url: string;
  issues: Page<IssueHead>;
}

/** Answers with the page after a cursor, or with nothing if there is no such thing. */
type Ask = <Data>(query: string, after?: string | null) => Promise<Data | undefined>;

/** An issue with its comments, or a project with its issues, as Markdown. */
export async function fetchFromLinear(reference: string, apiKey: string): Promise<string> {
  const id = idOf(reference);
  // Over 3 MB, which no other run should wait for.
  const { LinearClient } = await import('@linear/sdk');
  const signal = AbortSignal.timeout(TIME_LIMIT_MS);
  try {
    const { client } = new LinearClient({ apiKey, apiUrl: process.env.LINEAR_API_URL || undefined, signal });
    const ask: Ask = <Data>(query: string, after?: string | null) =>
      client.rawRequest<Data, Record<string, unknown>>(query, { id, after }).then(
        ({ data }) => data,
        (error: LinearError) => (!after && /entity not found/i.test(error.message) ? undefined : Promise.reject(error)),
      );
    const text = (await issueText(ask)) ?? (await projectText(ask));
    if (text) return text;
  } catch (error) {
    const cause = signal.aborted ? 'It did not answer within a minute.' : refusalOf(error as LinearError);
    throw new Problem(`Cannot fetch ${id} from Linear. ${cause.replaceAll(apiKey, '…')}`);
  }
  throw new Problem(`Linear has no issue or project "${id}" that this key may see.`, 'not-found');
}

/** People paste the address as often as the id. A project's ends in its slug. */
function idOf(reference: string): string {
  const [, issue, project] =
    /linear\.app\/[^/]+\/(?:issue\/([^/?#]+)|project\/(?:[^/?#]*-)?(\w+))/.exec(reference) ?? [];
  const id = issue ?? project ?? reference.trim();
  return /^\w+-\d+$/.test(id) ? id.toUpperCase() : id;
}

async function issueText(ask: Ask): Promise<string | undefined> {
  const page = async (after?: string | null): Promise<Issue | undefined> =>
    (await ask<{ issue: Issue }>(ISSUE, after))?.issue;
  const issue = await page();
  if (!issue) return undefined;
  const { nodes, rest } = await allOf(issue.comments, async (after) => (await page(after))?.comments);
  const labels = issue.labels.nodes.map(({ name }) => name).join(', ');
  return paragraphs([
    `### Linear issue ${issue.identifier}: ${issue.title}`,
    bullets([issue.url, `State: ${issue.state.name}`, ...(labels ? [`Labels: ${labels}`] : [])]),
    issue.description ?? '',
    ...nodes
      .toSorted((a, b) => a.createdAt.localeCompare(b.createdAt))
      .map(
        ({ user, createdAt, body }) =>
          `#### Comment by ${user?.name ?? 'an app'}, ${createdAt.slice(0, 10)}\n\n${body}`,
      ),
    rest,
  ]);
}

async function projectText(ask: Ask): Promise<string | undefined> {
  const page = async (after?: string | null): Promise<Project | undefined> =>
    (await ask<{ project: Project }>(PROJECT, after))?.project;
  const project = await page();
  if (!project) return undefined;
  const { nodes, rest } = await allOf(project.issues, async (after) => (await page(after))?.issues);
  const issues = nodes.map(({ identifier, title, state }) => `${identifier} (${state.name}): ${title}`);
  return paragraphs([
    `### Linear project: ${project.name}`,
    project.url,
    project.description,
    project.content ?? '',
    issues.length && `#### Its issues\n\n${bullets(issues)}`,
    rest,
  ]);
}

async function allOf<Node>(
  first: Page<Node>,
  next: (after: string | null) => Promise<Page<Node> | undefined>,
): Promise<{ nodes: Node[]; rest: string }> {
  const nodes = [...first.nodes];
  let last: Page<Node> | undefined = first;
  for (let pages = 1; last?.pageInfo.hasNextPage && pages < MAX_PAGES; pages += 1) {
    last = await next(last.pageInfo.endCursor);
    nodes.push(...(last?.nodes ?? []));
  }
  return { nodes, rest: last?.pageInfo.hasNextPage ? `Linear has more than these ${nodes.length}.` : '' };
}

function refusalOf(error: LinearError): string {
  const { status, raw, errors = [], cause } = error;
  if (!status) return cause ? `It could not be reached: ${messageOf(cause)}.` : `${messageOf(error)}.`;
  // The SDK goes by `type` alone, and so can take a rate limit, which comes as HTTP 400, for a bad key.
  const { code, type } = (raw?.response?.errors?.[0]?.extensions ?? {}) as { code?: string; type?: string };
  if (code === 'RATELIMITED' || type === 'ratelimited' || status === 429) {
    const waitMs = Number(raw?.response?.headers?.get('x-ratelimit-requests-reset')) - Date.now();
    return `Its rate limit is reached. Try again ${waitMs > 0 ? `in ${durationWords(waitMs)}` : 'later'}.`;
  }
  if (code === 'AUTHENTICATION_ERROR' || type === 'authentication error' || status === 401)
    return 'It refused the API key. Check that the key is whole and has not been revoked.';
  return errors[0] ? `It says: ${errors[0].message}` : `It answered with HTTP ${status}. Try again later.`;
}
