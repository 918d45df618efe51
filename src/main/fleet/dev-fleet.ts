// A Temporal development server and its workers, on this computer alone.
import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import which from 'which';
import { sdkMissing } from '../../core/fleet/sdk';
import { Problem } from '../../core/problem';
import { type Environment, inheritable } from '../system/environment';
import { initRepository } from '../system/git/init';
import { appRoot } from '../system/paths';
import { isWindows } from '../system/platform';
import { connectTo, freePort } from '../system/ports';
import { makePrivateFolder } from '../system/private-files';
import { endChild } from '../system/program';
import { startReaper } from '../system/reaper';
import { endTree, treeVariable } from '../system/tree';
import { WITHOUT_PROXY } from './connection';
import { findWorkers } from './roll-call';
import { hasSdk } from './sdk';

const HOST = '127.0.0.1';
const START_MS = 120_000;
const NO_SERVER = `The development server is Temporal's "temporal" command, which is not installed. Get it in one of these ways:
  brew install temporal
  conda install -c conda-forge temporalio-cli
  https://docs.temporal.io/cli`;

export interface DevFleet {
  home: string;
  /** 0 takes any free one. */
  port: number;
  workers: number;
  /** More arguments for each worker. */
  workerArgs: string[];
  env: Environment;
  /** `remote` is a repository that they can share, so that no commit has to leave this computer. */
  onReady(address: string, remote: string): void;
  onLine(who: string, line: string): void;
}

/** Runs until it is stopped, and fails if one of its programs ends. Nothing outlasts it, even if it is killed. */
export async function runDevFleet(fleet: DevFleet, stopped: AbortSignal): Promise<void> {
  // A checkout's set-up puts it there.
  const path = [fleet.env.PATH, join(appRoot, '.cache', 'services', 'temporal', 'bin')].join(delimiter);
  const server = await which('temporal', { path, nothrow: true });
  if (!server || !hasSdk('worker'))
    throw new Problem([server ? [] : NO_SERVER, hasSdk('worker') ? [] : sdkMissing('worker')].flat().join('\n'));
  const port = fleet.port || (await freePort());
  const taken = await connectTo(port, [HOST]).catch(() => undefined);
  if (taken?.destroy()) throw new Problem(`Port ${port} is taken. Give another with --port, or 0 for any free one.`);

  const remote = join(fleet.home, 'workers', 'shared');
  makePrivateFolder(remote);
  await initRepository({ cwd: remote, env: inheritable(fleet.env) });

  const address = `${HOST}:${port}`;
  const mark = treeVariable(randomUUID());
  // The person's are for their real server.
  const inherited = Object.entries(fleet.env).filter(([name]) => !name.startsWith('TEMPORAL_'));
  const env = { ...Object.fromEntries(inherited), [mark]: '1', ELECTRON_RUN_AS_NODE: '1' };
  const children: ChildProcess[] = [];
  const over = new AbortController();
  const signal = AbortSignal.any([stopped, over.signal]);
  const start = (who: string, program: string, args: string[]): void => {
    const child = spawn(program, args, { env, detached: !isWindows, windowsHide: true });
    children.push(child);
    for (const stream of [child.stdout, child.stderr])
      createInterface(stream).on('line', (line) => line && !signal.aborted && fleet.onLine(who, line));
    child.on('error', (error) => over.abort(error));
    child.on('close', () => over.abort(new Error(`The ${who} has ended, so the rest was stopped.`)));
  };
  const until = async (count: number): Promise<void> => {
    const deadline = Date.now() + START_MS;
    const options = { address, namespace: 'default', tls: false as const, channelArgs: WITHOUT_PROXY };
    while (((await findWorkers(options).catch(() => undefined))?.length ?? -1) < count) {
      if (Date.now() > deadline) throw new Error('The server and its workers did not come up in two minutes.');
      await sleep(200, undefined, { signal });
    }
    signal.throwIfAborted();
  };

  const dismissReaper = startReaper(`${mark}=`);
  try {
    start('server', server, [
      ...['server', 'start-dev', '--headless', '--ip', HOST, '--port', `${port}`, '--log-level', 'error'],
      // Any page in a browser could post to its HTTP API, and so run code here.
      ...['--dynamic-config-value', 'frontend.httpAllowedHosts=["nobody.invalid"]'],
    ]);
    await until(0);
    const worker = [join(appRoot, 'out', 'main', 'cli.js'), 'worker', '--temporal', address, ...fleet.workerArgs];
    for (let number = 1; number <= fleet.workers; number += 1) start(`worker ${number}`, process.execPath, worker);
    await until(fleet.workers);
    fleet.onReady(address, remote);
    await once(signal, 'abort');
    signal.throwIfAborted();
  } catch (error) {
    if (!stopped.aborted) throw signal.aborted ? signal.reason : error;
  } finally {
    over.abort();
    if (isWindows) children.forEach(endChild);
    await endTree(`${mark}=`);
    dismissReaper();
  }
}
