import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { finished } from 'node:stream/promises';
import { OpenAPIHandler } from '@orpc/openapi/node';
import { createRouterClient } from '@orpc/server';
import { WebSocketServer } from 'ws';
import { Problem } from '../../../core/problem';
import { asApiError, type Context } from '../base';
import { routes } from '../rest';
import { sendEvents } from '../rest/events';
import { router } from '../router';
import { type Caller, type Identify, requireRight } from './access';
import { describeApi } from './description';
import { bearsToken, readBody, requireLocal } from './guard';
import { mayBeSandboxed, peerOf } from './peer';

/** How long a client may go on sending after it has been answered. */
const LINGER_MS = 2000;

export interface Transport {
  answer(request: IncomingMessage, response: ServerResponse): Promise<void>;
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void>;
}

/** Serves the routes and the WebSocket until `closing`. */
export function createTransport(context: Context, project: string, closing: AbortSignal): Transport {
  const api = createRouterClient(router, { context });
  const handler = new OpenAPIHandler(routes, {
    customErrorResponseBodyEncoder: (error) => ({ error: error.message }),
  });
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 1024 });
  closing.addEventListener('abort', () => {
    for (const client of sockets.clients) client.terminate();
  });
  const peers = new WeakMap<Socket, Caller>();

  /** Refuses whoever may not even read, before anything else is looked at. */
  async function admit(request: IncomingMessage): Promise<Identify> {
    requireLocal(request);
    const { socket } = request;
    const caller = bearsToken(request, context.server.token) ? 'token-holder' : await userAt(socket);
    const identify: Identify = async (seeksSandbox) =>
      seeksSandbox && (await mayBeSandboxed(socket)) ? 'sandboxed' : caller;
    await requireRight(identify, 'read');
    return identify;
  }

  async function userAt(socket: Socket): Promise<Caller> {
    const caller = peers.get(socket) ?? (await peerOf(socket));
    peers.set(socket, caller);
    return caller;
  }

  return {
    async answer(request, response): Promise<void> {
      response.setHeader('x-content-type-options', 'nosniff');
      try {
        const caller = await admit(request);
        const body = await readBody(request);
        // A URL parser would resolve these, and turn a bad name into another route.
        if (/\/(\.|%2e){1,2}(\/|$)|\\/i.test(pathOf(request)))
          throw new Problem('A path cannot hold ".", ".." or "\\".');
        if (request.method === 'GET' && pathOf(request) === '/api/openapi.json')
          return await send(response, 200, await describeApi());
        const { matched } = await handler.handle(Object.assign(request, { body }), response, {
          context: { api, project, port: request.socket.localPort ?? 0, caller },
        });
        if (!matched) throw new Problem('There is no such route. /api/openapi.json lists them.', 'not-found');
      } catch (error) {
        const { status, message } = asApiError(error);
        if (response.headersSent) response.destroy();
        else await send(response, status, { error: message });
      }
    },

    async upgrade(request, socket, head): Promise<void> {
      try {
        await admit(request);
        if (closing.aborted || pathOf(request) !== '/ws') throw new Problem('The WebSocket is at /ws.', 'not-found');
        sockets.handleUpgrade(request, socket, head, (client) => sendEvents(client, api, project));
      } catch (error) {
        const { status, message } = asApiError(error);
        const headers = [`HTTP/1.1 ${status} Refused`, 'Connection: close', 'Content-Type: application/json'];
        socket.end(`${headers.join('\r\n')}\r\n\r\n${JSON.stringify({ error: message })}`, () => socket.destroy());
      }
    },
  };
}

/** Answers at once, and drops what is left of the request: a client that is cut off while sending never sees the answer. */
async function send(response: ServerResponse, status: number, body: object): Promise<void> {
  const text = JSON.stringify(body);
  response.writeHead(status, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(text) });
  response.write(text);
  await finished(response.req.resume(), { signal: AbortSignal.timeout(LINGER_MS) }).then(
    () => response.end(),
    () => response.destroy(),
  );
}

function pathOf({ url = '' }: IncomingMessage): string {
  return url.replace(/\?.*/, '');
}
