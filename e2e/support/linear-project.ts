import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { LINEAR_KEY } from './linear';

const STATES = [
  ['Triage', 'triage'],
  ['Todo', 'unstarted'],
  ['In Progress', 'started'],
  ['In Review', 'started'],
  ['Done', 'completed'],
  ['Canceled', 'canceled'],
].map(([name, type], position) => ({ id: name, name, type, position }));
const PAGE = 2;

/** Linear on loopback, with the one project "New basket", whose issues can be changed. It goes by a request's name. */
export async function startLinearProject() {
  const issues = [];
  const control = { isLimited: false };
  let clock = 0;
  const now = () => new Date(Date.now() + ++clock).toISOString();
  const named = (id) => issues.find((each) => each.identifier === id || each.id === id);
  const shown = (issue) => ({ ...issue, state: STATES.find(({ name }) => name === issue.state) });

  const answer = (name, { id, after, input, name: wanted }) => {
    const page = (nodes) => {
      const to = Number(after ?? 0) + PAGE;
      return { nodes: nodes.slice(to - PAGE, to), pageInfo: { hasNextPage: to < nodes.length, endCursor: `${to}` } };
    };
    if (name === 'Named') return { projects: { nodes: /^new basket$/i.test(wanted) ? [{ id: 'basket' }] : [] } };
    if (name === 'Project' || name === 'Issues')
      return id === 'basket' && { project: { id, issues: page(issues.filter((each) => each.project).map(shown)) } };
    if (name === 'Edit') {
      issues.flatMap(({ comments }) => comments).find((each) => each.id === id).body = input.body;
      return { commentUpdate: { success: true } };
    }
    const issue = named(id ?? input.issueId);
    if (!issue) return undefined;
    if (name === 'Move') issue.state = input.stateId;
    if (name === 'Comment')
      issue.comments.push({ id: now(), body: input.body, createdAt: now(), user: { name: 'Me', isMe: true } });
    if (name === 'Attach') issue.links = [...new Set([...issue.links, input.url])];
    if (input) return { result: { success: true } };
    const inverseRelations = page(issue.blockedBy.map((each) => ({ type: 'blocks', issue: shown(named(each)) })));
    const team = { states: { nodes: STATES } };
    return { issue: { ...shown(issue), comments: page(issue.comments), inverseRelations, team } };
  };

  const server = createServer(async (request, response) => {
    const { query, variables } = await json(request);
    const send = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const fault = (status, message, code) => send(status, { errors: [{ message, extensions: { code } }] });
    if (request.headers.authorization !== LINEAR_KEY) return fault(401, 'Not authenticated', 'AUTHENTICATION_ERROR');
    if (control.isLimited) return fault(400, 'Rate limit exceeded', 'RATELIMITED');
    const data = answer(/^\w+ (\w+)/.exec(query)[1], variables);
    return data ? send(200, { data }) : fault(200, 'Entity not found', 'INPUT_ERROR');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    control,
    env: { LINEAR_API_URL: `http://127.0.0.1:${server.address().port}/graphql`, LINEAR_API_KEY: LINEAR_KEY },
    add(title, more = {}) {
      const identifier = `ENG-${issues.length + 1}`;
      issues.push({
        id: `id-of-${identifier}`,
        identifier,
        title,
        description: null,
        url: `https://linear.app/acme/issue/${identifier}`,
        createdAt: now(),
        updatedAt: now(),
        archivedAt: null,
        state: 'Todo',
        creator: { id: 'ada' },
        project: { id: 'basket' },
        comments: [],
        blockedBy: [],
        links: [],
        ...more,
      });
      return issues.at(-1);
    },
    stop: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}
