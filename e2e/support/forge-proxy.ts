import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { World } from './world';

/**
 * Stands between a world and its Gitea, for the API and for git. `before` may answer in Gitea's place with
 * `[status, headers]`. If `after` gives true, Gitea has done the work and its answer is lost.
 */
export async function proxyFor(world: World) {
  const target = world.env.GITEA_URL;
  const proxy = { calls: [] as string[], before: (_call: string) => undefined, after: (_call: string) => false };
  const server = createServer((incoming, response) => {
    const call = `${incoming.method} ${incoming.url}`;
    proxy.calls.push(call);
    const own = proxy.before(call);
    if (own) return void response.writeHead(...own).end();
    const onward = request(
      target + incoming.url,
      { method: incoming.method, headers: incoming.headers },
      async (answer) => {
        const body = Buffer.concat(await answer.toArray());
        if (answer.statusCode < 300 && proxy.after(call)) return void response.destroy();
        response.writeHead(answer.statusCode, answer.headers).end(body);
      },
    );
    incoming.pipe(onward.on('error', () => response.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  world.git('remote', 'set-url', 'origin', world.git('remote', 'get-url', 'origin').replace(target, url));
  world.env.GITEA_URL = url;
  return Object.assign(proxy, { stop: () => server.close().closeAllConnections() });
}
