import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** A route's answer where a plain 200 will not do. */
export const reply = (status: number, body?: unknown, headers = {}) =>
  new Response(body === undefined || typeof body === 'string' ? body : JSON.stringify(body), {
    status,
    headers: { 'content-type': typeof body === 'string' ? 'text/plain' : 'application/json', ...headers },
  });

/**
 * A server on loopback for what the emulator cannot do. A route such as `GET /user` has JSON, or a function from the
 * request to JSON or to a `reply`. Routes can be changed while it runs.
 */
export async function startScripted(routes: Record<string, unknown>) {
  const requests = [];
  const server = createServer(async (incoming, outgoing) => {
    const { pathname, searchParams } = new URL(incoming.url, 'http://127.0.0.1');
    const [{ headers }, sent] = [incoming, await text(incoming)];
    const body = /^[[{]/.test(sent) ? JSON.parse(sent) : Object.fromEntries(new URLSearchParams(sent));
    const request = { route: `${incoming.method} ${pathname}`, query: Object.fromEntries(searchParams), headers, body };
    requests.push(request);
    const route = routes[request.route] ?? reply(404, { message: 'Not Found' });
    const given = typeof route === 'function' ? await route(request) : route;
    const answer = given instanceof Response ? given.clone() : reply(200, given);
    outgoing.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, routes, requests, stop };
}
