import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../support/cli';
import { makeWorld } from './fixtures';
import { filesOf, holdPort, OLD, OLD_FLOW, serve } from './server-fixtures';

const PROMPT = '/api/apps/old/loops/story-loop/prompt';
const LOOP = { name: 'one', stages: ['a'], completion: 'DONE' };

test('a web page is refused, on the WebSocket too', async () => {
  const world = makeWorld(OLD_FLOW);
  const { url, call, listen } = await serve(world);
  const before = filesOf(world);
  for (const headers of [
    { origin: 'https://page.example' },
    { origin: 'null' },
    { origin: 'http://localhost:1' },
    { host: 'page.example' },
    { host: 'localhost.page.example', origin: 'http://localhost.page.example' },
  ]) {
    const refused = { status: 403, body: { error: expect.any(String) } };
    expect(await call('PUT', PROMPT, { content: 'Mine now' }, headers)).toEqual(refused);
    expect(await call('GET', '/api/apps', undefined, headers)).toEqual(refused);
    await expect(listen({ headers })).rejects.toThrow('403');
  }
  for (const type of ['text/plain', 'application/x-www-form-urlencoded'])
    expect((await call('PUT', PROMPT, { content: 'Mine now' }, { 'content-type': type })).status).toBe(400);
  expect(filesOf(world)).toEqual(before);
  expect((await call('GET', '/api/apps', undefined, { origin: url })).status).toBe(200);
  await expect(listen({}, '/other')).rejects.toThrow('404');
});

test('bad names and bodies get a 4xx in JSON from every route, and change nothing', async () => {
  const world = makeWorld({ ...OLD_FLOW, '.ralph-flow/loops/ralphflow.yaml': 'a: &a [*a]\n' });
  const { call, get, token } = await serve(world);
  await call('POST', '/api/templates/research/clone', { newName: 'mine' });
  const before = filesOf(world);
  const refused = async (method: string, path: string, body?: unknown) => {
    const answer = await call(method, path, body, { authorization: `Bearer ${token}` });
    const seen = `${method} ${path.slice(0, 80)} ${JSON.stringify(body)?.slice(0, 80)}: ${answer.status}`;
    expect(seen).toMatch(/: 4\d\d$/);
    expect(answer.body).toEqual({ error: expect.any(String) });
    return answer.body.error;
  };

  const names = [
    '.templates',
    '.archives',
    '..%2f',
    '..%2f..',
    '%2e',
    'old%2f..',
    '..%5c',
    '%00',
    '%',
    '__proto__',
    'x'.repeat(3000),
  ];
  const bodies = [
    'null',
    '[]',
    '7',
    '{',
    `{"a":${'['.repeat(9000)}${']'.repeat(9000)}}`,
    { content: 'x'.repeat(2 ** 21) },
  ];
  const good = {
    app: 'old',
    template: 'mine',
    loop: 'story-loop',
    timestamp: 'none',
    path: 'a',
    id: 'none',
    run: 'none',
  };
  const fitting = { content: 'x', newName: 'new', loop: 'story-loop', model: 'm', item: 'a' };
  for (const [route, operations] of Object.entries((await get('/api/openapi.json')).paths)) {
    const fill = (values: object) => route.replace(/\{(\w+)\}/g, (_, key) => ({ ...good, ...values })[key]);
    for (const method of Object.keys(operations).map((each) => each.toUpperCase())) {
      const hasBody = method === 'POST' || method === 'PUT';
      for (const [, key] of route.matchAll(/\{(\w+)\}/g))
        for (const name of names) await refused(method, fill({ [key]: name }), hasBody ? fitting : undefined);
      for (const body of hasBody ? bodies : []) await refused(method, fill({}), body);
    }
  }

  for (const name of ['', '.templates', '../up', 'a\\b', 'a b', 'é', 'x'.repeat(51), 'a\n', null, 7, ['a']]) {
    await refused('POST', '/api/apps', { template: 'research', name });
    await refused('POST', '/api/templates', { name, loops: [LOOP] });
    await refused('POST', '/api/templates/research/clone', { newName: name });
  }
  for (const loops of [
    [],
    [LOOP, { ...LOOP, name: 'One-loop' }],
    [{ ...LOOP, name: '../up' }],
    [{ ...LOOP, name: '語'.repeat(200) }],
    [{ ...LOOP, data_files: ['../../up.md'] }],
    [{ ...LOOP, stages: [{ name: 'a', check: 'true' }] }],
    [{ ...LOOP, multi_agent: { max_agents: 129 } }],
    Array.from({ length: 101 }, (_, at) => ({ ...LOOP, name: `n${at}` })),
  ])
    await refused('POST', '/api/templates', { name: 'new', loops });
  expect(await refused('PUT', PROMPT, { content: null })).toMatch(/^content: /);
  await refused('PUT', '/api/apps/old/config/model', { loop: 'story-loop', model: 5 });
  await refused('POST', '/api/apps', { template: '../old', name: 'new' });
  await refused('POST', '/api/decision', { item: 'TASK-1' });
  await refused('POST', '/api/notification', { text: 'x'.repeat(200_000) });
  await refused('GET', '/api/apps/loops/config');
  await refused('GET', '//');
  // The window's own procedures have no route.
  await refused('POST', '/projects/configure', { project: world.project, settings: { allowAll: true } });
  expect(filesOf(world)).toEqual(before);
});

test('a link that leaves the project is not followed', async () => {
  const { [`${OLD}/00-story-loop/prompt.md`]: _, ...files } = OLD_FLOW;
  const world = makeWorld(files);
  world.write({ private: 'Private' }, world.notes);
  symlinkSync(join(world.notes, 'private'), join(world.project, OLD, '00-story-loop/prompt.md'));
  const { call } = await serve(world);
  expect((await call('GET', PROMPT)).body.error).toMatch(/line 13: .*lies outside/);
  expect((await call('PUT', PROMPT, { content: 'x' })).status).toBe(400);
  expect((await call('DELETE', '/api/apps/old')).status).toBe(200);
  expect(world.note('private')).toBe('Private');
});

test('serve names a busy port, and ends in good order with a client connected', async () => {
  const world = makeWorld();
  const { port } = await holdPort();
  const busy = await run(world, ['serve', '-p', String(port)]);
  expect([busy.code, busy.stderr]).toEqual([2, expect.stringContaining(`port ${port}: another program`)]);
  expect((await run(world, ['serve', '-p', '70000'])).code).toBe(2);

  const { listen, stop } = await serve(world);
  await listen();
  expect(await stop()).toMatchObject({ code: 0, stderr: '' });
});
