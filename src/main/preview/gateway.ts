// The proxy through which a view makes every request. To the view, "localhost" is the app's own, and never this computer's.
import { randomBytes } from 'node:crypto';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { type AddressInfo, BlockList, type Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import type { Permit } from '../../core/run/permits';
import { connectTo, joinStreams } from '../system/ports';

const LOCAL = /^((.+\.)?localhost\.?|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])$/;
const FOR_ONE_HOP = /^(proxy-.*|connection|keep-alive)$/;
const HEADER_BYTES = 256 * 1024;

const THIS_COMPUTER = new BlockList();
THIS_COMPUTER.addAddress('127.0.0.1');
THIS_COMPUTER.addSubnet('0.0.0.0', 8);
THIS_COMPUTER.addRange('::', '::1', 'ipv6');

/** Either processes that listen, or files. */
export type Site = { dial(port: number): Promise<Duplex> } | { serve(url: URL, response: ServerResponse): void };

export interface Gateway {
  port: number;
  /** Other programs and other users of this computer can call the port too. */
  login: [user: string, password: string];
  close(): void;
}

export function isLocal({ hostname }: URL): boolean {
  return LOCAL.test(hostname);
}

/** `onRefusal` is told what would let a request through. */
export async function openGateway(
  site: Site,
  permits: Permit[],
  onRefusal: (permit: Permit) => void,
): Promise<Gateway> {
  const login: Gateway['login'] = ['preview', randomBytes(24).toString('hex')];
  const isView = ({ headers }: IncomingMessage): boolean =>
    headers['proxy-authorization'] === `Basic ${btoa(login.join(':'))}`;

  const reach = async (url: URL): Promise<Duplex> => {
    const port = Number(url.port || 80);
    if (isLocal(url)) return 'dial' in site ? site.dial(port) : Promise.reject(new Error('nothing listens'));
    if (permits.some((permit) => allows(permit, url.hostname, port))) return dialHost(url.hostname, port);
    onRefusal({ kind: 'host', what: isUsual(port) ? url.hostname : url.host });
    throw new Error('it is not allowed');
  };

  const server = createServer({ maxHeaderSize: HEADER_BYTES }, async (asked, response) => {
    if (!isView(asked)) return void response.writeHead(407, { 'proxy-authenticate': 'Basic realm="preview"' }).end();
    try {
      const url = new URL(asked.url ?? '');
      if ('serve' in site && isLocal(url) && !url.port) site.serve(url, response);
      else await relay(asked, url, await reach(url), response);
    } catch {
      if (response.headersSent) response.destroy();
      else response.writeHead(502, { 'content-type': 'text/plain' }).end('Nothing in the preview answers here.');
    }
  });
  // WebSockets and HTTPS come this way.
  server.on('connect', async (asked, socket, head) => {
    socket.on('error', () => socket.destroy());
    if (!isView(asked))
      return void socket.end('HTTP/1.1 407 Login\r\nProxy-Authenticate: Basic realm="preview"\r\n\r\n');
    try {
      const far = await reach(new URL(`http://${asked.url}`));
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      if (head.length) far.write(head);
      joinStreams(socket, far);
    } catch {
      socket.end('HTTP/1.1 502 Refused\r\n\r\n');
    }
  });
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    login,
    close: () => {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

function isUsual(port: number): boolean {
  return port === 80 || port === 443;
}

function allows({ kind, what }: Permit, host: string, port: number): boolean {
  if (kind !== 'host') return kind === 'network';
  const [, name = '', named] = /^(.*?)(?::(\d+))?$/.exec(what.toLowerCase()) ?? [];
  const isHost = name.startsWith('*.') ? host.endsWith(name.slice(1)) : host === name;
  return isHost && (named ? Number(named) === port : isUsual(port));
}

/** Whoever owns an allowed name can point it at this computer. */
async function dialHost(host: string, port: number): Promise<Duplex> {
  const found = await lookup(host.replace(/^\[|\]$/g, ''), { all: true });
  const elsewhere = found.filter(
    ({ address, family }) =>
      !THIS_COMPUTER.check(address, family === 6 ? 'ipv6' : 'ipv4') &&
      (address === host || !/^(::ffff:)?127\./.test(address)),
  );
  return connectTo(
    port,
    elsewhere.map(({ address }) => address),
  );
}

function passedOn(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !FOR_ONE_HOP.test(name)));
}

async function relay(asked: IncomingMessage, url: URL, far: Duplex, response: ServerResponse): Promise<void> {
  if (response.closed) return void far.destroy();
  response.on('close', () => far.destroy());
  const onward = request({
    createConnection: () => far as Socket,
    method: asked.method,
    path: url.pathname + url.search,
    headers: { ...passedOn(asked.headers), connection: 'close' },
    maxHeaderSize: HEADER_BYTES,
  });
  asked.pipe(onward.on('error', () => undefined));
  const [answer] = (await once(onward, 'response')) as [IncomingMessage];
  // A stream of events has its headers long before its first line.
  response.writeHead(answer.statusCode ?? 502, passedOn(answer.headers)).flushHeaders();
  pipeline(answer, response, () => undefined);
}
