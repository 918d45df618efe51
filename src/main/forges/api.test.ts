import { expect, onTestFinished, test } from 'vitest';
import { troubleOf } from '../../../e2e/support/forges';
import { reply, startScripted } from '../../../e2e/support/github-scripted';
import { requestsAmong } from '../../core/forge/requests';
import { Api } from './api';
import { Gitea } from './gitea';
import { GitHub } from './github';
import { exchange } from './transport';

const TOKEN = 'ghp_scripted0123456789';
const REPOSITORY = { id: 1, name: 'r', owner: { login: 'o' } };
const end = (ref) => ({ ref, sha: 'abc', repo: { id: 1 } });
const PULL = { id: 9, node_id: 'N', number: 7, state: 'open', title: 'T', head: end('work'), base: end('main') };

/** In a route, `~` stands for the repository. */
async function scripted(routes, kind = 'github') {
  const whole = Object.entries({ 'GET ~': REPOSITORY, ...routes }).map(([key, value]) => [
    key.replace('~', '/repos/o/r'),
    value,
  ]);
  const server = await startScripted(Object.fromEntries(whole));
  onTestFinished(server.stop);
  const api = new Api({ kind, url: server.url, api: server.url }, TOKEN);
  return { ...server, forge: new (kind === 'github' ? GitHub : Gitea)(api, { owner: 'o', name: 'r' }) };
}

test('pages are followed on the same host, and an unchanged one is not sent again', async () => {
  const all = Array.from({ length: 200 }, (_, id) => ({ id, body: `${id}` }));
  const statuses = [];
  const { forge } = await scripted({
    'GET ~/issues/1/comments': ({ query: { page = 1 }, headers }) => {
      const part = all.slice((page - 1) * 100, page * 100);
      const etag = `"${page}-${part.length}"`;
      const link = page * 100 < all.length ? `<http://127.0.0.1:9/x?per_page=100&page=${+page + 1}>; rel="next"` : '';
      statuses.push(headers['if-none-match'] === etag ? 304 : 200);
      return statuses.at(-1) === 304 ? reply(304) : reply(200, part, { etag, link });
    },
  });
  expect(await forge.comments(1)).toHaveLength(200);
  all.push({ id: 200, body: 'new' });
  expect((await forge.comments(1)).map(({ body }) => body)).toEqual(all.map(({ body }) => body));
  expect(statuses).toEqual([200, 200, 200, 304, 304, 200]);
});

test.each([
  [403, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1600', date: new Date(1e6).toUTCString() }, '', 600],
  [429, { 'retry-after': '30' }, '', 30],
  [403, { 'x-ratelimit-remaining': '12' }, 'You have exceeded a secondary rate limit', 60],
])(
  'a rate limit (%i, %j) says until when, and nothing is asked meanwhile',
  async (status, headers, message, seconds) => {
    const { forge, requests } = await scripted({ 'GET ~/commits/abc/status': reply(status, { message }, headers) });
    const before = Date.now();
    const { kind, until } = await troubleOf(forge.ci('abc'));
    expect(kind).toBe('rate-limit');
    expect(until - seconds * 1000).toSatisfy((from) => from >= before && from <= Date.now());
    expect([await troubleOf(forge.whoAmI()), requests.length]).toMatchObject([{ kind, until }, 1]);
  },
);

test.each([
  [reply(401, { message: 'Bad credentials' }), 'token', /refused the token/],
  [reply(403, { message: `Not accessible by ${TOKEN}` }), 'token', /Not accessible by \[masked\]$/],
  [reply(404, {}), 'missing', /private/],
  [reply(422, { message: 'Validation Failed', errors: [{ message: 'No commits' }] }), 'refused', /No commits$/],
  [reply(502, '<html>'), 'offline', /error 502\)\.$/],
  [reply(200, '<html>Sign in to this network'), 'offline', /could not be read/],
  [reply(301, {}, { location: '/user' }), 'refused', /circle/],
])('failure %# is a trouble in plain words', async (answer, kind, message) => {
  const { forge } = await scripted({ 'GET /user': answer });
  expect(await troubleOf(forge.whoAmI())).toEqual({ kind, message: expect.stringMatching(message) });
});

test('a server that is silent or gone is offline', async () => {
  const { forge, url, stop } = await scripted({ 'GET /user': () => new Promise(() => {}) });
  expect((await troubleOf(exchange(`${url}/user`, {}, { timeLimitMs: 20 }))).message).toMatch(/in time/);
  await stop();
  expect(await troubleOf(forge.whoAmI())).toMatchObject({ kind: 'offline' });
});

test("a job's log is fetched from another host without the token, and nothing else is", async () => {
  const lines = `${'2026-01-01T00:00:00.1Z filler\n'.repeat(60_000)}\x1b[31mExpected 5\x1b[0m\n##[error]Exit 1\nCleaning up\n`;
  const store = await scripted({ 'GET /log': reply(200, lines) });
  const away = reply(302, {}, { location: `${store.url}/log` });
  const check = { id: 5, name: 'test', status: 'completed', conclusion: 'failure', app: { slug: 'github-actions' } };
  const { forge } = await scripted({
    'GET ~/commits/abc/status': {
      statuses: [{ id: 1, context: 'lint', state: 'error', description: 'Bad', target_url: store.url }],
    },
    'GET ~/commits/abc/check-runs': { check_runs: [check, { ...check, id: 4, conclusion: 'success' }] },
    'GET ~/check-runs/5': check,
    'GET ~/actions/jobs/5/logs': away,
    'GET /user': away,
  });
  const jobs = await forge.ci('abc');
  expect(jobs.map(({ id, state }) => `${id} ${state}`)).toEqual(['status-1 failed', 'check-5 failed']);
  expect(await forge.logOf(jobs[0])).toBe('Bad');
  expect(await forge.logOf(jobs[1])).toBe(`${'filler\n'.repeat(198)}Expected 5\n##[error]Exit 1`);
  expect(await troubleOf(forge.whoAmI())).toMatchObject({ kind: 'refused' });
  expect(store.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test('a job that passes hides its own earlier failure, but not that of its namesake in another workflow', async () => {
  const job = (id, conclusion) => ({ id, name: 'test', status: 'completed', conclusion, check_suite: { id } });
  const { forge } = await scripted({
    'GET ~/commits/abc/status': { statuses: [] },
    'GET ~/commits/abc/check-runs': { check_runs: [job(1, 'failure'), job(2, 'failure'), job(3, 'success')] },
    'GET ~/actions/runs': {
      workflow_runs: [7, 8, 8].map((workflow_id, at) => ({ id: at, check_suite_id: at + 1, workflow_id })),
    },
  });
  expect((await forge.ci('abc')).map(({ id, state }) => `${id} ${state}`)).toEqual([
    'check-1 failed',
    'check-3 passed',
  ]);
});

test('a token that is shown no check runs reads the jobs of Actions', async () => {
  const { forge } = await scripted({
    'GET ~/commits/abc/check-runs': reply(403, { message: 'Resource not accessible' }),
    'GET ~/actions/runs': { workflow_runs: [{ id: 2 }] },
    'GET ~/actions/runs/2/jobs': { jobs: [{ id: 5, name: 'test', status: 'queued' }] },
  });
  expect(await forge.ci('abc')).toMatchObject([{ id: 'check-5', state: 'pending' }]);
});

test("the log of a job of Gitea's Actions is found from its status", async () => {
  const page = 'http://127.0.0.1:9/o/r/actions/runs/3';
  const routes = {
    'GET ~/commits/abc/status': {
      statuses: [{ id: 1, context: 'ci', status: 'failure', target_url: '/o/r/actions/runs/3/jobs/1' }],
    },
    'GET ~/actions/runs': { workflow_runs: [{ id: 40, html_url: page }] },
    'GET ~/actions/runs/40/jobs': { jobs: [0, 1].map((at) => ({ id: 70 + at, html_url: `${page}/jobs/${at}` })) },
    'GET ~/actions/jobs/71/logs': reply(200, 'Expected 5\n'),
  };
  const { forge } = await scripted(routes, 'gitea');
  expect(await forge.logOf((await forge.ci('abc'))[0])).toBe('Expected 5');
});

test('a status reaches a renamed repository, cut to the length that GitHub takes', async () => {
  const { forge, requests } = await scripted({
    'POST ~/statuses/abc': reply(301, {}, { location: '/repositories/1/statuses/abc' }),
    'POST /repositories/1/statuses/abc': {},
  });
  await forge.setStatus('abc', { name: 'proof', state: 'passed', description: 'x'.repeat(200) });
  expect(requests[1].body).toEqual({ context: 'proof', state: 'success', description: 'x'.repeat(140) });
});

test('without drafts on the plan, the title marks one', async () => {
  const unsupported = reply(422, {
    errors: [{ message: 'Draft pull requests are not supported in this repository.' }],
  });
  const { forge, requests } = await scripted({
    'POST ~/pulls': ({ body }) => (body.draft ? unsupported : { ...PULL, title: body.title }),
  });
  const pull = await forge.openPull({ title: 'T', body: '', head: 'work', base: 'main', isDraft: true });
  expect([pull, requests[1].body.title]).toMatchObject([{ title: 'T', isDraft: true, conflicts: 'unknown' }, 'WIP: T']);
});

test("a second opening gives the first pull request, and not a fork's", async () => {
  const { forge } = await scripted({
    'POST ~/pulls': reply(422, { errors: [{ message: 'A pull request already exists for o:work.' }] }),
    'GET ~/pulls': [{ ...PULL, id: 10, number: 8, head: { ref: 'work', repo: { id: 2 } } }, PULL],
  });
  expect(await forge.openPull({ title: 'T', body: '', head: 'work', base: 'main', isDraft: false })).toMatchObject({
    number: 7,
  });
});

test('a draft is made ready through GraphQL, and merged by a method that is allowed', async () => {
  const { forge, requests } = await scripted({
    'GET ~/pulls/7': { ...PULL, draft: true, mergeable: false },
    'POST /graphql': { data: {} },
    'PATCH ~/pulls/7': PULL,
    'PUT ~/pulls/7/merge': ({ body }) =>
      body.merge_method === 'squash'
        ? {}
        : reply(405, { message: 'Merge commits are not allowed on this repository.' }),
  });
  await forge.updatePull(7, { isDraft: false });
  expect(requests[1].body).toEqual({
    query: expect.stringContaining('markPullRequestReadyForReview'),
    variables: { id: 'N' },
  });
  expect((await forge.pull(7)).conflicts).toBe('some');
  expect([await forge.merge(7, 'abc'), requests.at(-1).body]).toEqual([
    'merged',
    { sha: 'abc', merge_method: 'squash' },
  ]);
});

test('a thread that is resolved asks for nothing, on whichever page it is', async () => {
  const line = (id, first?) => ({ id, node_id: `N${id}`, in_reply_to_id: first, path: 'a', body: 'Rename it' });
  const thread = (id, isResolved) => ({ isResolved, comments: { nodes: [{ id: `N${id}` }] } });
  const { forge } = await scripted({
    'GET ~/pulls/7/reviews': [],
    'GET ~/issues/7/comments': [],
    'GET ~/pulls/7/comments': [line(1), line(2), line(3), line(4, 3)],
    'POST /graphql': ({ body: { variables } }) => {
      const nodes = variables.after ? [thread(3, true)] : [thread(1, true), thread(2, false)];
      const pageInfo = { hasNextPage: !variables.after, endCursor: 'more' };
      return { data: { repository: { pullRequest: { reviewThreads: { nodes, pageInfo } } } } };
    },
  });
  expect(requestsAmong(await forge.remarks(7)).map(({ id }) => id)).toEqual(['line-2']);
});

test.each([
  ['stranger', '2026-01-03T00:00:00Z', 'read', true],
  ['stranger', '2026-01-01T00:00:00Z', 'read', false],
  ['writer', '2026-01-03T00:00:00Z', 'read', false],
  ['stranger', '2026-01-03T00:00:00Z', 'write', false],
])(
  'an edit by %s at %s, where the author may %s, outdates a label: %s',
  async (login, lastEditedAt, permission, is) => {
    const labelled = { event: 'labeled', label: { name: 'ralph' }, created_at: '2026-01-02T00:00:00Z' };
    const { forge } = await scripted({
      'GET ~/issues/1/events': [
        { id: 1, event: 'renamed', actor: { login: 'stranger' } },
        { id: 2, ...labelled, actor: { login: 'writer' } },
      ],
      'GET ~/collaborators/stranger/permission': { permission },
      'POST /graphql': { data: { repository: { issue: { lastEditedAt, editor: { login } } } } },
    });
    const { isOutdated = false } = await forge.labeller({ number: 1, author: 'stranger' }, 'ralph');
    expect(isOutdated).toBe(is);
  },
);

test("an answer goes to the first remark of its thread, and blockers say when they are another repository's", async () => {
  const blocker = (id, home) => ({ id, number: id, state: 'open', repository_url: `http://127.0.0.1:9/repos/${home}` });
  const { forge, requests } = await scripted({
    'GET ~/pulls/7/reviews': [],
    'GET ~/issues/7/comments': [],
    'GET ~/pulls/7/comments': [{ id: 4, in_reply_to_id: 3, path: 'a', line: null, original_line: 12, side: 'LEFT' }],
    'POST ~/pulls/7/comments/3/replies': { id: 5 },
    'GET ~/issues/1/dependencies/blocked_by': [blocker(2, 'o/r'), blocker(3, 'o/other')],
  });
  const [remark] = await forge.remarks(7);
  expect(remark.place).toMatchObject({ line: 12, side: 'old' });
  await forge.answer(7, remark, 'Done');
  expect(requests.at(-1)).toMatchObject({
    route: 'POST /repos/o/r/pulls/7/comments/3/replies',
    body: { body: 'Done' },
  });
  expect((await forge.blockers(1)).map(({ elsewhere }) => elsewhere)).toEqual([undefined, 'o/other']);
});
