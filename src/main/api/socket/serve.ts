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
import { ADDRESS, type EngineAddress, type Resident } from './address';

/** macOS allows 104 bytes, and Linux 108. */
const LONGEST_PATH = 100;
const PING_MS = 30_000;

export interface ServedSocket {
  hasClients(): boolean;
  close(): void;
}

const newToken = (): string => randomBytes(24).toString('hex');

/** It keeps no process alive. A `resident` also takes other computers' links. */
export async function serveSocket(context: Context, resident?: Omit<Resident, 'token'>): Promise<ServedSocket> {
  const folder = enginesFolder(context.engine.home);
  makePrivateFolder(folder);
  const address: EngineAddress = {
    version,
    socket: socketPath(folder),
    token: newToken(),
    resident: resident && { ...resident, token: newToken() },
  };
  const http = createServer((_, response) => response.writeHead(426).end());
  const clients = new Set<WebSocket>();
  let connections = 0;
  http.on('connection', (socket) => {
    connections++;
    socket.on('close', () => connections--);
  });
  http.on('upgrade', async (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    const { authorization } = request.headers;
    const isLinked = address.resident !== undefined && authorization === address.resident.token;
    if (!isLinked && authorization !== address.token) return void socket.destroy();
    const [{ RPCHandler }, { WebSocketServer }] = await Promise.all([import('@orpc/server/ws'), import('ws')]);
    if (!http.listening) return void socket.destroy();
    new WebSocketServer({ noServer: true }).handleUpgrade(request, socket, head, (client) => {
      clients.add(client.on('error', () => client.terminate()).on('close', () => clients.delete(client)));
      if (isLinked) {
        dropWhenSilent(client);
        // The engine may have been up for weeks, and the profile have changed meanwhile.
        context.engine.forgetEnvironment();
      }
      void new RPCHandler(router).upgrade(client, { context: { ...context, isGuest: !isLinked, isLinked } });
    });
  });
  await once(http.listen(address.socket).unref(), 'listening');
  restrict(address.socket, PRIVATE_FILE);
  const record = claimPath(folder, ADDRESS);
  writeFileSync(record, JSON.stringify(address), PRIVATE_FILE);
  return {
    hasClients: () => connections > 0,
    close: () => {
      rmSync(record, { force: true });
      http.close();
      for (const client of clients) client.close();
    },
  };
}

/** A laptop that falls asleep closes nothing, and sshd may take hours to notice. */
function dropWhenSilent(client: WebSocket): void {
  let isHeard = true;
  const hear = (): void => {
    isHeard = true;
  };
  const timer = setInterval(() => {
    if (!isHeard) return client.terminate();
    isHeard = false;
    client.ping();
  }, PING_MS).unref();
  client
    .on('pong', hear)
    .on('message', hear)
    .on('close', () => clearInterval(timer));
}

function socketPath(folder: string): string {
  const name = `ralph-studio-${randomBytes(8).toString('hex')}`;
  if (isWindows) return `\\\\.\\pipe\\${name}`;
  const own = claimPath(folder, name.slice(-4));
  return Buffer.byteLength(own) <= LONGEST_PATH ? own : join(tmpdir(), name);
}
