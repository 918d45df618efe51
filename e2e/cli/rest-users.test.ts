import { execFile, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import which from 'which';
import { peerOf, socketsByLsof } from '../../src/main/api/http/peer';
import { connect as connectApi } from './connect';
import { makeWorld } from './fixtures';
import { clientOf, filesOf, OLD_FLOW, serve } from './server-fixtures';

const OTHER = { uid: 54321, gid: 54321, cwd: '/', env: { PATH: '/usr/bin:/bin' } };
const canChangeUser = process.platform !== 'win32' && spawnSync('curl', ['--version'], OTHER).status === 0;
const PROMPT = '/api/apps/old/loops/story-loop/prompt';
const JSON_BODY = ['-H', 'Content-Type: application/json', '-d'];
const UPGRADE = [
  'Connection: Upgrade',
  'Upgrade: websocket',
  'Sec-WebSocket-Version: 13',
  `Sec-WebSocket-Key: ${'A'.repeat(22)}==`,
];

/** The status of the answer. */
async function curl(user: object, ...args: string[]) {
  const asked = promisify(execFile)('curl', ['-sg', '-o', '/dev/null', '-w', '%{http_code}', ...args], user);
  return Number((await asked.catch((error) => error)).stdout);
}

test.runIf(canChangeUser)(
  'another user can read and change nothing without the token, on the WebSocket too',
  async () => {
    const world = makeWorld(OLD_FLOW);
    const { url, token, get } = await serve(world);
    const before = filesOf(world);
    const rewrite = ['-X', 'PUT', url + PROMPT, ...JSON_BODY, '{"content": "Mine now"}'];
    const decide = [`${url}/api/decision`, ...JSON_BODY, '{"item": "A", "decision": "B"}'];
    for (const request of [
      rewrite,
      decide,
      ['-X', 'DELETE', `${url}/api/apps/old`],
      ['-X', 'POST', `${url}/api/apps/old/archive`],
      [`${url}/api/apps`],
      [`${url}/api/openapi.json`],
      [`${url}/api/apps`, '-H', 'Authorization: Bearer guessed'],
      [`${url}/ws`, '-m', '5', ...UPGRADE.flatMap((header) => ['-H', header])],
    ])
      expect(await curl(OTHER, ...request), request.join(' ')).toBe(403);
    expect([filesOf(world), await get('/api/decisions')]).toEqual([before, []]);

    const owner = { env: OTHER.env };
    expect([await curl(owner, ...decide), await curl(owner, ...rewrite)]).toEqual([200, 200]);
    expect(await curl(OTHER, ...rewrite, '-H', `Authorization: Bearer ${token}`)).toBe(200);
  },
);

const lsof = which.sync('lsof', { nothrow: true });

test.runIf(canChangeUser).for([
  ["this system's table", undefined],
  ['lsof', (port: number) => socketsByLsof(port, lsof)],
] as const)('%s tells the owner from another user, and from a caller that has hung up', async ([, table], { skip }) => {
  skip(Boolean(table) && !lsof);
  const server = createServer({ allowHalfOpen: true }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address();
  const callerOf = async (call: () => unknown, hangsUp = false) => {
    call();
    const [socket] = await once(server, 'connection');
    socket.on('error', () => undefined);
    if (hangsUp) await once(socket.resume(), 'end');
    return peerOf(socket, table).finally(() => socket.destroy());
  };
  expect(await callerOf(() => connect(port, '127.0.0.1'))).toBe('owner');
  expect(await callerOf(() => curl(OTHER, `http://127.0.0.1:${port}`))).toBe('stranger');
  expect(await callerOf(() => curl(OTHER, '-m', '0.2', `http://127.0.0.1:${port}`), true)).toBe('stranger');
});

test('where the system cannot tell who calls, reading and posting work, and changes need the token', async () => {
  const world = makeWorld(OLD_FLOW);
  const api = connectApi(world);
  await api.projects.open({ project: world.project });
  const { url, token } = await api.server.configure({ enabled: true, port: 0 });
  const { call, get, listen } = clientOf(url);
  await get('/api/context');
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('freebsd');
  onTestFinished(() => platform.mockRestore());

  expect(await listen()).toMatchObject([{ type: 'status:full' }]);
  const { body: posted } = await call('POST', '/api/decision', { item: 'A', decision: 'B' });
  expect(await get('/api/decisions')).toEqual([posted]);
  const refused = { status: 403, body: { error: expect.stringContaining('cannot tell which user') } };
  expect(await call('PUT', PROMPT, { content: 'New' })).toEqual(refused);
  expect(await call('DELETE', '/api/apps/old')).toEqual(refused);
  expect(await call('POST', '/api/apps/old/archive')).toEqual(refused);
  expect((await call('PUT', PROMPT, { content: 'New' }, { authorization: `Bearer ${token}` })).status).toBe(200);
});
