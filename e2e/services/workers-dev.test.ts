import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { attempt } from '../../src/main/system/attempt';
import { listProcesses } from '../../src/main/system/processes';
import { isAlive, journalOf, run, runFolders, start } from '../support/cli';
import { makeWorld } from '../support/make-world';
import { startServer } from '../support/sandbox';
import { filesIn } from '../support/stored';
import { startGate } from '../support/temporal-gate';
import { BROKEN_SUM } from '../support/world';

/** A worker starts each agent that it finds, to ask whether it is signed in. */
const WITHOUT_AGENTS = [dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter);
const PATIENCE = { timeout: 120_000, interval: 200 };

async function develop(world) {
  const dev = start(world, ['workers', 'dev', '--port', '0'], { env: { PATH: WITHOUT_AGENTS } });
  onTestFinished(() => dev.child.kill() && dev.done);
  const ready = () => /--workers (\S+)/.exec(dev.seen.stdout)?.[1] ?? (dev.child.exitCode !== null && 'ended');
  const address = await vi.waitUntil(ready, PATIENCE);
  expect(address, dev.seen.stderr).toMatch(/^127\.0\.0\.1:\d+$/);
  const [pids, all] = [[dev.child.pid], listProcesses()];
  for (const pid of pids) pids.push(...all.filter(({ parent }) => parent === pid).map((each) => each.pid));
  expect(pids.length).toBeGreaterThan(3);
  return { ...dev, address, pids };
}

/** The address and port of each socket on which these processes listen, as the kernel writes them. */
function listenersOf(pids) {
  const files = pids.flatMap((pid) =>
    (attempt(() => readdirSync(`/proc/${pid}/fd`)) ?? []).map((fd) =>
      attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`)),
    ),
  );
  return ['tcp', 'tcp6']
    .flatMap((name) => attempt(() => readFileSync(`/proc/net/${name}`, 'utf8').split('\n')) ?? [])
    .map((row) => row.trim().split(/\s+/))
    .filter((row) => row[3] === '0A' && files.includes(`socket:[${row[9]}]`))
    .map((row) => row[1].split(':'));
}

test('one command starts a server and two workers on loopback, which take a run, and Ctrl-C ends them', async () => {
  const world = makeWorld(BROKEN_SUM);
  const { address, pids, child, seen, done } = await develop(world);
  const [, remote] = /--workers-remote '?([^'\n]+)/.exec(seen.stdout);

  const { workers } = JSON.parse((await run(world, ['workers', 'list', address, '--json'])).stdout);
  expect(workers).toMatchObject([
    { agents: expect.arrayContaining(['acp', 'command']) },
    { agents: expect.arrayContaining(['acp', 'command']) },
  ]);

  const listeners = listenersOf(pids);
  expect([...new Set(listeners.map(([host]) => host))]).toEqual(['0100007F']);
  const asked = listeners.map(([, port]) =>
    fetch(`http://127.0.0.1:${Number.parseInt(port, 16)}/api/v1/namespaces`, {
      signal: AbortSignal.timeout(5000),
    }).then(
      (answer) => answer.text(),
      () => '',
    ),
  );
  expect((await Promise.all(asked)).join(), 'what a page in a browser could call').not.toContain('namespaceInfo');

  const TEMPORAL_API_KEY = 'temporal-key-0123456789';
  const gate = await startGate(address, { key: TEMPORAL_API_KEY });
  onTestFinished(gate.stop);
  const env = { TEMPORAL_API_KEY, TEMPORAL_TLS_SERVER_CA_CERT_PATH: gate.caPath };
  const agent = world.agent(`env; echo 'exports.add = (a, b) => a + b;' > sum.js; finish`);
  const loop = ['loop', 'Fix add', '--agent-command', agent, '--workers', gate.address, '--workers-remote', remote];
  const refused = await run(world, loop, { env: { ...env, TEMPORAL_API_KEY: 'another-key' } });
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('refused the API key') });
  expect(runFolders(world)).toEqual([]);
  const { code, output } = await run(world, loop, { env });
  expect(code, output).toBe(0);
  expect(world.read('sum.js')).toContain('a + b');
  expect(journalOf(world)[0].settings.workers).toBe(gate.address);
  const holdsKey = (file) => attempt(() => readFileSync(file, 'utf8').includes(TEMPORAL_API_KEY));
  expect(filesIn(world.dir).filter(holdsKey)).toEqual([]);

  child.kill('SIGINT');
  expect((await done).code).toBe(0);
  await expect.poll(() => pids.filter(isAlive), PATIENCE).toEqual([]);
});

test('killing it ends all that it started', async () => {
  const { pids, child } = await develop(makeWorld());
  child.kill('SIGKILL');
  await expect.poll(() => pids.filter(isAlive), PATIENCE).toEqual([]);
});

test('it refuses a port that is taken', async () => {
  const other = await startServer();
  onTestFinished(other.stop);
  const refused = await run(makeWorld(), ['workers', 'dev', '--port', `${other.port}`]);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('is taken') });
});
