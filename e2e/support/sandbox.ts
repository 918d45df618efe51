import { once } from 'node:events';
import { createServer } from 'node:http';
import type { World } from './world';

/** Puts the world's runs in the sandbox, as they are by default. */
export function sandboxed<T extends World>(world: T): T {
  delete world.env.RALPH_STUDIO_SANDBOX;
  return world;
}

/** A server of the test's own, which counts its callers. */
export async function startServer(host = '127.0.0.1') {
  const paths: string[] = [];
  const server = createServer((request, response) => paths.push(request.url) && response.end('served')).listen(0, host);
  await once(server, 'listening');
  const { port } = server.address();
  return { port, url: `http://${host}:${port}`, paths, stop: () => server.close().closeAllConnections() };
}
