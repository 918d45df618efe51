// Puts a kit of Temporal's SDK in the data folder, with the person's own npm and so from their registry.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import which from 'which';
import type { InstallProgress, SdkKit } from '../../core/fleet/sdk';
import { Problem } from '../../core/problem';
import type { Environment } from '../system/environment';
import { appRoot } from '../system/paths';
import { isWindows } from '../system/platform';
import { makePrivateFolder } from '../system/private-files';
import { endChild, startable } from '../system/program';
import { startReaper } from '../system/reaper';
import { treeVariable } from '../system/tree';
import { hasSdk, sdkFolder } from './sdk';

/** No package needs its scripts. The rest overrules settings with which npm would put less here, or nothing. */
const FLAGS = '--ignore-scripts --no-audit --no-fund --loglevel=http --color=false --global=false --include=optional';

interface Lock {
  packages: Record<string, { dependencies?: object; optional?: boolean }>;
}

export async function hasNpm(env: Environment): Promise<boolean> {
  return (await which('npm', { path: env.PATH, nothrow: true })) !== null;
}

/** One that fails, or is stopped or killed, leaves nothing. */
export async function installSdk(
  kit: SdkKit,
  env: Environment,
  tell: (progress: InstallProgress) => void,
  signal?: AbortSignal,
): Promise<void> {
  if (hasSdk(kit)) return;
  if (!(await hasNpm(env)))
    throw new Problem("Temporal's library is installed with Node.js, which is not on this computer. Get that first.");
  const text = readFileSync(join(appRoot, 'out', 'sdk', `${kit}.json`), 'utf8');
  const { packages }: Lock = JSON.parse(text);
  const total = Object.entries(packages).filter(([place, { optional }]) => place && !optional).length;
  const folder = sdkFolder(kit);
  makePrivateFolder(dirname(folder));
  const staging = mkdtempSync(`${folder}.part-`);
  const mark = treeVariable(randomUUID());
  const dismiss = startReaper(`${mark}=`, staging);
  try {
    writeFileSync(join(staging, 'package.json'), JSON.stringify({ private: true, ...packages[''] }));
    writeFileSync(join(staging, 'package-lock.json'), text);
    const count = (fetched: number): void => tell({ fetched: Math.min(fetched, total), total });
    count(0);
    await runNpm(staging, { ...env, [mark]: '1' }, count, signal);
    // Another process may have been quicker.
    if (!existsSync(folder)) renameSync(staging, folder);
  } finally {
    await rm(staging, { recursive: true, force: true, maxRetries: 3 });
    dismiss();
  }
  if (!hasSdk(kit)) throw new Problem(`Temporal's library is not whole. Delete ${folder}, and install it again.`);
}

async function runNpm(
  cwd: string,
  env: Environment,
  onFetched: (count: number) => void,
  signal?: AbortSignal,
): Promise<void> {
  signal?.throwIfAborted();
  const given = ['install', '--prefix', cwd, '--package-lock', ...FLAGS.split(' ')];
  const { program, args, ...own } = startable({ program: 'npm', args: given, env });
  const npm = spawn(program, args, {
    ...own,
    cwd,
    detached: !isWindows,
    windowsHide: true,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const stop = (): void => endChild(npm);
  signal?.addEventListener('abort', stop);
  const [fetched, errors] = [new Set<string>(), [] as string[]];
  createInterface(npm.stderr).on('line', (line) => {
    const archive = /^npm http .*\/-\/(\S+\.tgz)/.exec(line)?.[1];
    if (archive) onFetched(fetched.add(archive).size);
    const error = /^npm (?:error|ERR!) (?!syscall|errno)(.+)/.exec(line)?.[1];
    if (error) errors.push(error);
  });
  const [code] = await once(npm, 'close').finally(() => signal?.removeEventListener('abort', stop));
  signal?.throwIfAborted();
  if (code !== 0) {
    const cause = errors.length ? ` (${errors.slice(0, 2).join(': ')})` : '';
    throw new Problem(`Temporal's library could not be installed${cause}. Check the network, and try again.`);
  }
}
