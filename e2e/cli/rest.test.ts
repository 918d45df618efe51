import { execFile } from 'node:child_process';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { isAlive } from '../support/cli';
import { BROKEN_SUM } from '../support/world';
import { connect } from './connect';
import { eventually, MEND_SUM, makeWorld, noteAppears } from './fixtures';
import { filesOf, OLD, OLD_CONFIG, OLD_FLOW, OLD_TRACKER, serve } from './server-fixtures';

const DRAFT = {
  name: 'mine',
  description: 'Look, then make',
  loops: [
    { name: 'look', stages: ['read', 'plan'], completion: 'SEEN', model: 'small', multi_agent: false },
    {
      name: 'Make It',
      stages: ['write'],
      completion: 'MADE',
      multi_agent: { enabled: true, max_agents: 3, strategy: 'parallel', agent_placeholder: '{{AGENT_NAME}}' },
      prompt: '# Make\n\nGo on…',
      data_files: ['tasks.md'],
      entities: ['TASK'],
    },
  ],
};

test('templates are created, cloned, edited, used and deleted', async () => {
  const world = makeWorld();
  const { url, call, get } = await serve(world);
  expect(await get('/api/context')).toEqual({
    cwd: world.project,
    projectName: 'my project',
    port: +new URL(url).port,
  });

  const curl = ['-sS', '-X', 'POST', `${url.replace('127.0.0.1', 'localhost')}/api/templates`];
  const json = ['-H', 'Content-Type: application/json', '-d', JSON.stringify(DRAFT)];
  const { stdout } = await promisify(execFile)('curl', [...curl, ...json], { env: world.env });
  expect(JSON.parse(stdout)).toEqual({ ok: true, templateName: 'mine' });
  expect(Object.keys(filesOf(world, '.ralph-flow/.templates/mine')).sort()).toEqual([
    'loops/00-look-loop/prompt.md',
    'loops/00-look-loop/tracker.md',
    'loops/01-make-it-loop/prompt.md',
    'loops/01-make-it-loop/tasks.md',
    'loops/01-make-it-loop/tracker.md',
    'ralphflow.yaml',
  ]);
  expect((await get('/api/templates/mine/config')).loops['make-it-loop']).toMatchObject({
    order: 1,
    multi_agent: DRAFT.loops[1].multi_agent,
    entities: ['TASK'],
  });

  expect(await call('POST', '/api/templates/research/clone', { newName: 'digging' })).toEqual({
    status: 201,
    body: { ok: true, source: 'research', templateName: 'digging', message: expect.any(String) },
  });
  expect(await get('/api/templates/digging/config')).toEqual({
    ...(await get('/api/templates/research/config')),
    name: 'digging',
  });
  const listed = await get('/api/templates');
  expect(listed).toContainEqual({ name: 'mine', type: 'custom', description: 'Look, then make', loopCount: 2 });
  expect(listed).toContainEqual({ name: 'research', type: 'built-in', description: expect.any(String), loopCount: 4 });

  const prompt = '/api/templates/mine/loops/make-it-loop/prompt';
  expect(await get(prompt)).toEqual({ path: '01-make-it-loop/prompt.md', content: '# Make\n\nGo on…' });
  expect(await call('PUT', prompt, { content: 'Faster' })).toEqual({ status: 200, body: { ok: true } });
  expect(await call('POST', '/api/apps', { template: 'mine', name: 'shop' })).toEqual({
    status: 201,
    body: { ok: true, appName: 'shop', warning: null, commands: [expect.any(String), 'ralph-studio e2e -f shop'] },
  });
  expect(world.read('.ralph-flow/shop/01-make-it-loop/prompt.md')).toBe('Faster');

  const before = filesOf(world);
  for (const [status, method, path, body] of [
    [409, 'POST', '/api/templates', { ...DRAFT, description: 'Another' }],
    [409, 'POST', '/api/templates/research/clone', { newName: 'MINE' }],
    [409, 'POST', '/api/apps', { template: 'research', name: 'shop' }],
    [400, 'POST', '/api/templates', { ...DRAFT, name: 'code-review' }],
    [400, 'POST', '/api/templates/mine/clone', { newName: 'copy' }],
    [403, 'DELETE', '/api/templates/research'],
    [403, 'PUT', '/api/templates/research/loops/story-loop/prompt', { content: 'x' }],
    [404, 'PUT', '/api/templates/mine/loops/none/prompt', { content: 'x' }],
    [404, 'DELETE', '/api/templates/none'],
  ]) {
    expect([path, await call(method, path, body)]).toEqual([path, { status, body: { error: expect.any(String) } }]);
  }
  expect(filesOf(world)).toEqual(before);

  expect((await call('DELETE', '/api/templates/mine')).body).toEqual({ ok: true, templateName: 'mine' });
  expect((await call('DELETE', '/api/apps/shop')).body).toEqual({ ok: true, appName: 'shop' });
  expect(Object.keys(filesOf(world)).filter((path) => !path.startsWith('.templates/digging/'))).toEqual([]);
});

test("RalphFlow's flow is read, tuned and archived beside a broken one", async () => {
  const world = makeWorld({ ...OLD_FLOW, '.ralph-flow/bad/ralphflow.yaml': 'name: bad\nloops:\n  a: [1\n  b: 2\n' });
  const { call, get } = await serve(world);
  const [bad, old] = await get('/api/apps');
  expect(bad).toMatchObject({
    appName: 'bad',
    loops: [],
    error: expect.stringMatching(/bad\/ralphflow.yaml, line 4: \w/),
  });
  expect(old).toEqual({
    appName: 'old',
    appType: 'code-implementation',
    description: 'Stories → tasks',
    loops: [
      {
        key: 'story-loop',
        name: 'Story Loop',
        order: 0,
        stages: ['analyze', 'decompose'],
        multiAgent: false,
        model: 'claude-sonnet-4-6',
        feeds: ['tasks-loop'],
        fed_by: [],
      },
      {
        key: 'tasks-loop',
        name: 'Tasks Loop',
        order: 1,
        stages: ['build', 'verify'],
        multiAgent: true,
        model: null,
        feeds: [],
        fed_by: ['story-loop'],
      },
    ],
  });
  const agents = [{ name: 'agent-1', activeTask: 'TASK-2', stage: 'verify', lastHeartbeat: '2026-01-02T10:00:00Z' }];
  expect(await get('/api/apps/old/status')).toEqual([
    { key: 'story-loop', loop: 'Story Loop', stage: 'decompose', active: 'STORY-1', completed: 0, total: 1 },
    { key: 'tasks-loop', loop: 'Tasks Loop', stage: 'verify', active: 'TASK-2', completed: 1, total: 2, agents },
  ]);
  expect(await get('/api/apps/old/config')).toMatchObject({ dir: '.ralph-flow', _rawYaml: OLD_CONFIG });
  const loop = '/api/apps/old/loops/tasks-loop';
  expect(await get(`${loop}/tracker`)).toEqual({ path: '01-tasks-loop/tracker.md', content: OLD_TRACKER });
  expect((await get(`${loop}/files`)).files).toContainEqual({ name: 'phases', isDirectory: true });
  await call('PUT', `${loop}/prompt`, { content: 'Mine\r\n' });
  expect(await get(`${loop}/prompt`)).toEqual({ path: '01-tasks-loop/prompt.md', content: 'Mine\r\n' });

  const setModel = async (loop, model) => (await call('PUT', '/api/apps/old/config/model', { loop, model })).body;
  expect(await setModel('story-loop', 'opus')).toEqual({ ok: true, loop: 'story-loop', model: 'opus' });
  await setModel('tasks-loop', 'x\nclaude_args: [--y]');
  expect((await get('/api/apps/old/config')).loops['tasks-loop']).not.toHaveProperty('claude_args');
  expect(await setModel('tasks-loop', '')).toEqual({ ok: true, loop: 'tasks-loop', model: null });
  expect(world.read(`${OLD}/ralphflow.yaml`)).toBe(OLD_CONFIG.replace('claude-sonnet-4-6', 'opus'));

  const before = filesOf(world, OLD);
  const { timestamp, ...archived } = (await call('POST', '/api/apps/old/archive')).body;
  expect(timestamp).toMatch(/^\d{4}-\d\d-\d\d_\d\d-\d\d$/);
  expect(archived).toEqual({ ok: true, archivePath: `.ralph-flow/.archives/old/${timestamp}` });
  expect(filesOf(world, archived.archivePath)).toEqual(before);
  expect(filesOf(world, OLD)).toEqual({
    ...before,
    '00-story-loop/tracker.md': '# Stories\n\n- stage: analyze\n- active_story: none\n\n',
    '00-story-loop/stories.md': '# Stories\n\n<!-- One heading each -->\n\n',
    '01-tasks-loop/tracker.md':
      '# Tasks\n\n- completed_tasks: []\n\n| agent | active_task | stage | last_heartbeat |\n|---|---|---|---|\n\n## Queue\n\n',
    '01-tasks-loop/tasks.md': '# Tasks\n\n',
    '01-tasks-loop/phases/one.md': undefined,
  });
  await call('POST', '/api/apps/old/archive');
  expect(await get('/api/apps/old/archives')).toEqual([
    { timestamp: expect.any(String), summary: { storyCount: 0, taskCount: 0 }, fileCount: 7 },
    { timestamp, summary: { storyCount: 1, taskCount: 2 }, fileCount: 8 },
  ]);
  const files = `/api/apps/old/archives/${timestamp}/files`;
  expect(await get(files)).toContainEqual({ path: '01-tasks-loop/phases', isDirectory: true });
  expect(await get(`${files}/01-tasks-loop/phases/one.md`)).toEqual({
    path: '01-tasks-loop/phases/one.md',
    content: 'Notes\n',
  });
  expect((await call('GET', `${files}/..%2f..%2f..%2f..%2fREADME.md`)).status).toBe(403);
  expect((await call('GET', `${files}/none.md`)).status).toBe(404);
});

test('the WebSocket tells of trackers while they are written, and of files, flows and notifications', async () => {
  const world = makeWorld();
  const { call, get, listen } = await serve(world);
  const events = await listen();
  const last = (type: string) => events.findLast((event) => event.type === type);
  expect(events).toEqual([{ type: 'status:full', apps: [] }]);
  world.write(OLD_FLOW);
  await eventually(() => last('status:full').apps[0]?.loops[1]?.status.total).toBe(2);

  let total = 2;
  const tracker = join(world.project, OLD, '01-tasks-loop/tracker.md');
  const writer = setInterval(() => appendFileSync(tracker, `- [ ] TASK-${++total}: More\n`), 5);
  const totals = () => new Set(events.flatMap((event) => event.status?.total ?? []));
  await eventually(() => totals().size)
    .toBeGreaterThan(10)
    .finally(() => clearInterval(writer));
  await eventually(() => last('tracker:updated')).toMatchObject({ app: 'old', loop: 'tasks-loop', status: { total } });
  world.write({ [`${OLD}/01-tasks-loop/tasks.md`]: '# Tasks\n' });
  await eventually(() => events).toContainEqual({
    type: 'file:changed',
    app: 'old',
    path: 'old/01-tasks-loop/tasks.md',
  });
  rmSync(join(world.project, '.ralph-flow'), { recursive: true });
  await eventually(() => last('status:full').apps).toEqual([]);
  await call('POST', '/api/apps', { template: 'research', name: 'again' });
  await eventually(() => last('status:full').apps[0]?.appName).toBe('again');

  const posted = { id: expect.any(String), timestamp: expect.stringMatching(/^\d{4}-.*Z$/), app: 'old' };
  const { body: notification } = await call('POST', '/api/notification?app=old&loop=', { message: 'Look' });
  expect(notification).toEqual({ ...posted, loop: 'unknown', payload: { message: 'Look' } });
  expect(await get('/api/notifications')).toEqual([notification]);
  await eventually(() => events).toContainEqual({ type: 'notification:attention', notification });
  await call('DELETE', `/api/notification/${notification.id}`);
  await eventually(() => events).toContainEqual({ type: 'notification:dismissed', id: notification.id });

  const fields = { item: 'TASK-2', agent: 'agent-1', decision: 'No coupons', reasoning: 'Not asked for' };
  const { body: decision } = await call('POST', '/api/decision?app=old&loop=tasks-loop', fields);
  expect(await get('/api/decisions')).toEqual([{ ...posted, loop: 'tasks-loop', ...fields }]);
  expect((await call('DELETE', `/api/decision/${decision.id}`)).body).toEqual({ ok: true });
  expect((await call('DELETE', `/api/decision/${decision.id}`)).status).toBe(404);

  for (let n = 0; n < 15; n++) await call('POST', '/api/notification', { n, text: 'x'.repeat(90_000) });
  expect((await get('/api/notifications')).map(({ payload }) => payload.n)).toEqual([10, 11, 12, 13, 14]);
});

test('runs are started, answered, stopped and resumed, only with the token', async () => {
  const world = makeWorld(BROKEN_SUM);
  const agent = world.agent(`
    echo "[$RALPH_STUDIO_TOKEN]" > "$NOTES/token"
    if ! grep -q 'Plus, please' "$NOTES/prompt-$RALPH_ITEM-$RALPH_VISIT"; then report '{"status":"question","question":"Plus or minus?"}'
    elif [ ! -e "$NOTES/pid" ]; then echo $$ > "$NOTES/p"; mv "$NOTES/p" "$NOTES/pid"; await_note never
    else ${MEND_SUM}; finish; fi`);
  const { call, get, token } = await serve(world, ['--agent-command', agent], { RALPH_STUDIO_TOKEN: 'sesame' });
  expect(token).toBeUndefined();
  const post = (path: string, body = {}) => call('POST', path, body, { authorization: 'Bearer sesame' });
  await call('POST', '/api/apps', { template: 'verified-task', name: 'sum' });

  const withArguments = { ...DRAFT, loops: [{ ...DRAFT.loops[0], claude_args: ['--chrome'] }] };
  for (const path of ['apps/sum/runs', 'runs/x/stop', 'runs/x/resume', 'runs/x/answer', 'templates']) {
    for (const headers of [{}, { authorization: 'Bearer wrong' }])
      expect((await call('POST', `/api/${path}`, { ...withArguments, task: 'x' }, headers)).status).toBe(403);
  }
  expect(await get('/api/runs')).toEqual([]);
  expect((await post('/api/templates', withArguments)).status).toBe(201);
  expect((await post('/api/apps/sum/runs')).body.error).toContain('nothing to do');

  const { status, body } = await post('/api/apps/sum/runs', { task: 'Mend add' });
  expect(status).toBe(201);
  const run = `/api/runs/${body.run}`;
  await eventually(() => get(run)).toMatchObject({ status: 'waiting', questions: [{ text: 'Plus or minus?' }] });
  const [{ item }] = (await get(run)).questions;
  expect((await post(`${run}/answer`, { item, text: 'Plus, please' })).status).toBe(200);
  await noteAppears(world, 'pid');
  expect(world.note('token')).toBe('[]\n');
  expect((await post(`${run}/answer`, { item })).status).toBe(409);
  expect((await call('DELETE', '/api/apps/sum')).status).toBe(409);
  expect((await call('POST', '/api/apps/sum/archive')).status).toBe(409);

  await post(`${run}/stop`);
  expect(isAlive(world.note('pid'))).toBe(false);
  expect((await get(run)).status).toBe('stopped');
  await post(`${run}/resume`);
  await eventually(() => get('/api/runs')).toMatchObject([
    { run: body.run, app: 'sum', status: 'done', verified: true },
  ]);

  expect((await post('/api/runs/no.such/resume')).status).toBe(404);
  // The token starts a flow whose commands nobody has seen, which must not count as having seen them.
  expect(await connect(world).flows.get({ project: world.project, flow: 'sum' })).toMatchObject({ approved: false });

  const { paths } = await get('/api/openapi.json');
  expect(paths['/api/apps'].get.operationId).toBe('rest.apps.list');
  expect(paths['/api/apps/{app}/runs'].post.security).toEqual([{ token: [] }]);
  expect(paths['/api/apps'].post.requestBody.content['application/json'].schema.required).toEqual(['template', 'name']);
  expect(Object.keys(paths).filter((path) => !path.startsWith('/api/'))).toEqual([]);
});
