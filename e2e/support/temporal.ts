import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../../src/main/system/ports';
import { root } from './world';

const CACHED = join(root, '.cache', 'services', 'temporal', 'bin', 'temporal');
const TEMPORAL = existsSync(CACHED) ? CACHED : 'temporal';

/** A real Temporal server on loopback, which keeps its state through `kill` and `restart`. `args` are more flags for it. */
export async function startTemporal({ args = [] as string[] } = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'ralph-temporal-')));
  const [port, httpPort] = await Promise.all([freePort(), freePort()]);
  const flags = ['--headless', '--ip', '127.0.0.1', '--port', `${port}`, '--http-port', `${httpPort}`];
  let child: ChildProcess | undefined;
  let exited: Promise<unknown> = Promise.resolve();
  const end = () => child?.kill('SIGKILL');
  process.once('exit', end);

  async function kill() {
    end();
    await exited;
  }

  /** On the same port and database. It resolves once the namespace answers. */
  async function restart() {
    await kill();
    child = spawn(TEMPORAL, ['server', 'start-dev', ...flags, '--db-filename', join(dir, 'temporal.db'), ...args], {
      env: { HOME: dir, PATH: process.env.PATH },
      cwd: dir,
    });
    let [log, isOver] = ['', false];
    for (const stream of [child.stdout, child.stderr])
      stream?.on('data', (text) => {
        log = `${log}${text}`.slice(-4000);
      });
    exited = once(child, 'close')
      .catch(() => undefined)
      .then(() => {
        isOver = true;
      });
    const namespace = `http://127.0.0.1:${httpPort}/api/v1/namespaces/default`;
    while (!(await fetch(namespace, { signal: AbortSignal.timeout(5000) }).catch(() => undefined))?.ok) {
      if (isOver) throw new Error(`Temporal did not start. Run "node scripts/setup.mjs services".\n${log}`);
      await sleep(100);
    }
  }

  async function stop() {
    process.off('exit', end);
    await kill();
    rmSync(dir, { recursive: true, force: true, maxRetries: 10 });
  }

  await restart().catch(async (error) => {
    await stop();
    throw error;
  });
  return { address: `127.0.0.1:${port}`, port, pid: () => child?.pid, kill, restart, stop };
}
