// The ports on which one tree of processes listens, and the way to them.
import { readdirSync, readlinkSync } from 'node:fs';
import type { Duplex } from 'node:stream';
import { attempt } from './attempt';
import type { Environment } from './environment';
import { isWindows } from './platform';
import { connectTo, type Listener, listeners } from './ports';
import { outputOf } from './program';
import { processesOf } from './tree';

export interface Loopback {
  ports(): Promise<number[]>;
  /** Refuses any port but those. */
  dial(port: number): Promise<Duplex>;
}

/**
 * For processes that share this computer's network. It has to be made before they start. `named` gives the ports that they
 * were told or have printed, which is all that there is to go by on Windows.
 */
export async function sharedLoopback(mark: string, env: Environment, named: () => number[]): Promise<Loopback> {
  const taken = isWindows ? (await onWindows(env)).map(({ port }) => port) : [];
  let known: Listener[] = [];
  const look = async (): Promise<Listener[]> => {
    if (isWindows) known = (await onWindows(env)).filter(({ port }) => named().includes(port) && !taken.includes(port));
    else known = process.platform === 'linux' ? onLinux(processesOf(mark)) : await onMac(processesOf(mark), env);
    return known;
  };
  return {
    ports: async () => [...new Set((await look()).map(({ port }) => port))],
    dial: async (port) => {
      const isIt = (each: Listener): boolean => each.port === port;
      const found = known.find(isIt) ?? (await look()).find(isIt);
      if (!found) throw new Error(`it does not listen on port ${port}`);
      // Another program may have the same port in the other family.
      return connectTo(port, found.isIPv6 ? ['::1', '127.0.0.1'] : ['127.0.0.1']);
    },
  };
}

function onLinux(pids: number[]): Listener[] {
  const files = pids.flatMap((pid) =>
    (attempt(() => readdirSync(`/proc/${pid}/fd`)) ?? []).map((fd) =>
      attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`)),
    ),
  );
  return listeners().filter(({ inode }) => files.includes(`socket:[${inode}]`));
}

async function onMac(pids: number[], env: Environment): Promise<Listener[]> {
  if (pids.length === 0) return [];
  const args = ['-nP', '-a', '-p', pids.join(','), '-iTCP', '-sTCP:LISTEN', '-Ftn'];
  // It counts a process without such a socket as a failure.
  const listed = await outputOf({ program: '/usr/sbin/lsof', args, env }, {}).catch((error) =>
    String(Object(error).stdout ?? ''),
  );
  const rows = [...listed.matchAll(/^tIPv([46])\nn.*:(\d+)$/gm)];
  return rows.map(([, family, port]) => ({ port: Number(port), isIPv6: family === '6' }));
}

async function onWindows(env: Environment): Promise<Listener[]> {
  const listed = await outputOf({ program: 'netstat', args: ['-an'], env }, {});
  // The word for the state is in the system's language, but only a listener has port 0 at its other end.
  const rows = [...listed.matchAll(/^\s*TCP\s+(\[?)\S*:(\d+)\s+\S+:0\s/gm)];
  return rows.map(([, bracket, port]) => ({ port: Number(port), isIPv6: bracket === '[' }));
}
