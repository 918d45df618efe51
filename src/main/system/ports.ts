import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { type Duplex, finished } from 'node:stream';
import { textIfAny } from './attempt';

const LISTENING = '0A';

export interface Listener {
  port: number;
  isIPv6: boolean;
  inode?: string;
}

/** What listens for TCP on this computer. Only Linux tells. */
export function listeners(): Listener[] {
  return ['tcp', 'tcp6'].flatMap((name) =>
    (textIfAny(`/proc/net/${name}`)?.split('\n') ?? []).flatMap((row) => {
      const [, local = '', , state, , , , , , inode] = row.trim().split(/\s+/);
      return state === LISTENING ? { port: Number.parseInt(local.slice(-4), 16), isIPv6: name === 'tcp6', inode } : [];
    }),
  );
}

export function listeningPorts(): number[] {
  return [...new Set(listeners().map(({ port }) => port))];
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** To the first of these addresses that answers. */
export async function connectTo(port: number, hosts: string[]): Promise<Socket> {
  for (const host of hosts) {
    const socket = connect({ port, host, noDelay: true }).on('error', () => undefined);
    if (await once(socket, 'connect').catch(() => false)) return socket;
  }
  throw new Error(`nothing answers on port ${port}`);
}

/** Passes each one's bytes to the other. When one is gone, the other goes once it has sent what it was given. */
export function joinStreams(one: Duplex, other: Duplex): void {
  const lead = (from: Duplex, to: Duplex): void => {
    from.on('error', () => undefined).pipe(to);
    finished(from, () => to.end(() => to.destroy()));
  };
  lead(one, other);
  lead(other, one);
}
