import { once } from 'node:events';
import { createServer } from 'node:http';
import type { World } from './world';

/** Puts the world's runs in the sandbox, as they are by default. */
export function sandboxed<T extends World>(world: T): T {
  delete world.env.RALPH_STUDIO_SANDBOX;
  return world;
}

/** A server of the test's own. */
export async function startServer(host = '127.0.0.1', answer = 'served') {
  const server = createServer((_, response) => response.end(answer)).listen(0, host);
  await once(server, 'listening');
  const { port } = server.address();
  return { port, url: `http://${host}:${port}`, stop: () => server.close().closeAllConnections() };
}
