import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { mayBeSandboxed, socketsByLsof } from '../../src/main/api/http/peer';
import { SANDBOXED_VARIABLE } from '../../src/main/system/sandbox/mark';
import { makeWorld } from './fixtures';
import { filesOf, OLD_FLOW, serve } from './server-fixtures';

const PLAIN = { PATH: '/usr/bin:/bin' };
const MARKED = { ...PLAIN, [SANDBOXED_VARIABLE]: '1' };
/** Only the shell has the variables. */
const CURL = ['-c', 'env -i curl -s -o /dev/null -w "%{http_code}" "$@"; :', 'sh'];
const JSON_BODY = ['-H', 'Content-Type: application/json', '-d'];

const statusOf = async (env, ...args) => Number((await promisify(execFile)('sh', [...CURL, ...args], { env })).stdout);
const rewrite = (url) => ['-X', 'PUT', `${url}/api/apps/old/loops/story-loop/prompt`, ...JSON_BODY, '{"content": "A"}'];

test('what descends from a sandbox can read and post, and change nothing even with the token', async () => {
  const world = makeWorld(OLD_FLOW);
  const { url, token } = await serve(world);
  const [before, bearer] = [filesOf(world), ['-H', `Authorization: Bearer ${token}`]];
  const stop = ['-X', 'POST', `${url}/api/runs/none/stop`, ...bearer];
  for (const request of [rewrite(url), [...rewrite(url), ...bearer], stop])
    expect(await statusOf(MARKED, ...request), request.join(' ')).toBe(403);
  expect(filesOf(world)).toEqual(before);
  expect(await statusOf(MARKED, `${url}/api/apps`)).toBe(200);
  expect(await statusOf(MARKED, `${url}/api/decision`, ...JSON_BODY, '{"item": "A", "decision": "B"}')).toBe(200);
  expect([await statusOf(PLAIN, ...rewrite(url)), await statusOf(PLAIN, ...stop)]).toEqual([200, 404]);
});

test('a mark that the server has too does not count, and another does', async () => {
  const world = makeWorld(OLD_FLOW);
  world.env[SANDBOXED_VARIABLE] = '1';
  const { url } = await serve(world);
  expect(await statusOf(MARKED, ...rewrite(url))).toBe(200);
  expect(await statusOf({ ...PLAIN, [SANDBOXED_VARIABLE]: '2' }, ...rewrite(url))).toBe(403);
});

const lsof = which.sync('lsof', { nothrow: true });

test.for([
  ["this system's table", undefined],
  ['lsof', (port: number) => socketsByLsof(port, lsof)],
] as const)('by %s, a caller may be sandboxed if it is marked or has hung up', async ([, table], { skip }) => {
  skip(Boolean(table) && !lsof);
  const server = createServer({ allowHalfOpen: true }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const verdictOn = async (env, hangsUp = false) => {
    const flags = hangsUp ? ['-m', '0.2'] : [];
    const caller = spawn('sh', [...CURL, ...flags, `http://127.0.0.1:${server.address().port}`], { env });
    const [socket] = await once(server, 'connection');
    socket.on('error', () => undefined);
    if (hangsUp) await once(caller, 'exit');
    return mayBeSandboxed(socket, table).finally(() => socket.destroy());
  };
  expect([await verdictOn(PLAIN), await verdictOn(MARKED), await verdictOn(PLAIN, true)]).toEqual([false, true, true]);
});
