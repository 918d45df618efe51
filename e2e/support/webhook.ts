import { once } from 'node:events';
import { createServer } from 'node:http';

/** A webhook on loopback. It answers with `statuses` in order and then with 200; to a 0 it never answers. */
export async function openWebhook(statuses: number[] = []) {
  const posts = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
    const status = statuses.shift() ?? 200;
    posts.push({ path: request.url, login: request.headers.authorization, body, status });
    if (status) response.writeHead(status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, posts, statuses, close };
}
