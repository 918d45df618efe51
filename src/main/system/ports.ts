import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { textIfAny } from './attempt';

const LISTENING = '0A';

/** The TCP ports on which something on this computer listens. Only Linux tells. */
export function listeningPorts(): number[] {
  const rows = ['tcp', 'tcp6'].flatMap((name) => textIfAny(`/proc/net/${name}`)?.split('\n') ?? []);
  const ports = rows.flatMap((row) => {
    const [, local = '', , state] = row.trim().split(/\s+/);
    return state === LISTENING ? Number.parseInt(local.slice(-4), 16) : [];
  });
  return [...new Set(ports)];
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
