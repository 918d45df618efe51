// A process that drives runs serves the API on a socket of this computer, so that any other can steer them.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { WebSocket } from 'ws';
import { version } from '../../../../package.json';
import { claimPath } from '../../system/lock';
import { enginesFolder } from '../../system/paths';
import { isWindows } from '../../system/platform';
import { makePrivateFolder, PRIVATE_FILE, restrict } from '../../system/private-files';
import type { Context } from '../base';
import { router } from '../router';
import { ADDRESS, type EngineAddress } from './address';

/** macOS allows 104 bytes, and Linux 108. */
const LONGEST_PATH = 100;

/** Gives the function that ends it. It keeps no process alive. */
export async function serveSocket(context: Context): Promise<() => void> {
  const folder = enginesFolder(context.engine.home);
  makePrivateFolder(folder);
  const address: EngineAddress = { version, socket: socketPath(folder), token: randomBytes(24).toString('hex') };
  const http = createServer((_, response) => response.writeHead(426).end());
  const clients = new Set<WebSocket>();
  http.on('upgrade', async (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    if (request.headers.authorization !== address.token) return void socket.destroy();
    const [{ RPCHandler }, { WebSocketServer }] = await Promise.all([import('@orpc/server/ws'), import('ws')]);
    if (!http.listening) return void socket.destroy();
    new WebSocketServer({ noServer: true }).handleUpgrade(request, socket, head, (client) => {
      clients.add(client.on('error', () => client.terminate()).on('close', () => clients.delete(client)));
      void new RPCHandler(router).upgrade(client, { context: { ...context, isGuest: true } });
    });
  });
  await once(http.listen(address.socket).unref(), 'listening');
  restrict(address.socket, PRIVATE_FILE);
  const record = claimPath(folder, ADDRESS);
  writeFileSync(record, JSON.stringify(address), PRIVATE_FILE);
  return () => {
    rmSync(record, { force: true });
    http.close();
    for (const client of clients) client.close();
  };
}

function socketPath(folder: string): string {
  const name = `ralph-studio-${randomBytes(8).toString('hex')}`;
  if (isWindows) return `\\\\.\\pipe\\${name}`;
  const own = claimPath(folder, name.slice(-4));
  return Buffer.byteLength(own) <= LONGEST_PATH ? own : join(tmpdir(), name);
}
