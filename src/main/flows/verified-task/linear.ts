import { bullets, paragraphs } from '../../../core/formats/markdown';
import { Problem } from '../../../core/problem';
import { linearIdOf, linearProblem, requestLinear } from './linear-api';

const TIME_LIMIT_MS = 60_000;
const MAX_PAGES = 10;

const listOf = (field: string, parts: string): string =>
  `${field}(first: 100, after: $after) { nodes { ${parts} } pageInfo { hasNextPage endCursor } }`;
const ISSUE = `query Issue($id: String!, $after: String) { issue(id: $id) {
  identifier title description url state { name } labels { nodes { name } }
  ${listOf('comments', 'body createdAt user { name }')} } }`;
const PROJECT = `query Project($id: String!, $after: String) { project(id: $id) {
  name description content url ${listOf('issues', 'identifier title state { name }')} } }`;

/** Answers with the page after a cursor, or with nothing if there is no such thing. */
type Ask = <Data>(query: string, after?: string | null) => Promise<Data | undefined>;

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

/** An issue with its comments, or a project with its issues, as Markdown. */
export async function fetchFromLinear(reference: string, apiKey: string): Promise<string> {
  const id = linearIdOf(reference);
  const signal = AbortSignal.timeout(TIME_LIMIT_MS);
  try {
    const ask: Ask = (query, after) => requestLinear(apiKey, query, { id, after }, signal);
    const text = (await issueText(ask)) ?? (await projectText(ask));
    if (text) return text;
  } catch (error) {
    throw linearProblem(`Cannot fetch ${id} from Linear.`, error as Error, apiKey, signal);
  }
  throw new Problem(`Linear has no issue or project "${id}" that this key may see.`, 'not-found');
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
