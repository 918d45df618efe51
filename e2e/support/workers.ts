import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { start } from './cli';
import type { World } from './world';

/** Gives the world's project a bare repository as its `origin`. */
export function addRemote(world: World) {
  const path = join(world.dir, 'remote.git');
  world.git('init', '-q', '--bare', '-b', 'main', path);
  world.git('remote', 'add', 'origin', path);
  world.git('push', '-q', 'origin', 'main');
  const git = (...args: string[]) => execFileSync('git', args, { cwd: path, env: world.env, maxBuffer: 2 ** 28 });
  return {
    path,
    refs: () => git('for-each-ref', '--format=%(refname)').toString().split('\n').filter(Boolean),
    /** Every object that was ever pushed, whether or not a ref still leads to it. */
    contents: () => git('cat-file', '--batch-all-objects', '--batch').toString('latin1'),
  };
}

interface Options {
  slots?: number;
  /** Empty for all that it has. */
  agents?: string;
  args?: string[];
  env?: object;
}

/** A real worker with a home and a data folder of its own, outside any project. Its agents find its name in `$WORKER`. */
export async function startWorker(
  world: World,
  address: string,
  name: string,
  { slots = 2, agents = 'command', args = [], env }: Options = {},
) {
  const [home, data] = [join(world.dir, name, 'home'), join(world.dir, name, 'data')];
  mkdirSync(home, { recursive: true });
  const flags = ['--temporal', address, '--name', name, '--slots', `${slots}`, ...(agents ? ['--agents', agents] : [])];
  const worker = start(world, ['worker', ...flags, ...args], {
    cwd: home,
    env: { HOME: home, RALPH_STUDIO_HOME: data, WORKER: name, ...env },
  });
  const end = (signal: NodeJS.Signals) => {
    worker.child.kill(signal);
    return worker.done;
  };
  while (!worker.seen.stdout.includes(' is ready ')) {
    const ended = await Promise.race([worker.done, sleep(50)]);
    if (ended) throw new Error(`The worker ${name} did not start.\n${ended.output}`);
  }
  return { ...worker, name, data, stop: () => end('SIGTERM'), kill: () => end('SIGKILL') };
}
