// A process that drives runs serves the API on a socket of this computer, so that any other can steer them.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RPCHandler } from '@orpc/server/ws';
import { WebSocketServer } from 'ws';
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
  const [http, handler] = [createServer((_, response) => response.writeHead(426).end()), new RPCHandler(router)];
  const sockets = new WebSocketServer({ noServer: true });
  http.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    if (request.headers.authorization !== address.token) socket.destroy();
    else
      sockets.handleUpgrade(request, socket, head, (client) => {
        client.on('error', () => client.terminate());
        void handler.upgrade(client, { context: { ...context, isGuest: true } });
      });
  });
  await once(http.listen(address.socket).unref(), 'listening');
  restrict(address.socket, PRIVATE_FILE);
  const record = claimPath(folder, ADDRESS);
  writeFileSync(record, JSON.stringify(address), PRIVATE_FILE);
  return () => {
    rmSync(record, { force: true });
    http.close();
    for (const client of sockets.clients) client.close();
  };
}

function socketPath(folder: string): string {
  const name = `ralph-studio-${randomBytes(8).toString('hex')}`;
  if (isWindows) return `\\\\.\\pipe\\${name}`;
  const own = claimPath(folder, name.slice(-4));
  return Buffer.byteLength(own) <= LONGEST_PATH ? own : join(tmpdir(), name);
}
