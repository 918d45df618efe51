// The way in to a sandbox that has a network of its own. A process of ours in there calls out to one port, and serves
// HTTP/2 over that call, in which each stream is a connection to a port inside.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type ClientHttp2Session, type ClientHttp2Stream, connect, type OutgoingHttpHeaders } from 'node:http2';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import type { Loopback } from '../loopback';
import { ownProgram } from '../paths';
import { type Command, SHELL } from '../platform';
import { PROXY_PORTS } from './launcher';
import { TUNNEL_OPTIONS, TUNNEL_VARIABLE, TUNNEL_WINDOW_BYTES, type TunnelOrder } from './tunnel-terms';

const BESIDE = `(NODE_OPTIONS= ELECTRON_RUN_AS_NODE=1 "$1" "$2" >/dev/null &); unset ${TUNNEL_VARIABLE}; shift 2; exec "$@"`;

export interface Tunnel extends Loopback {
  /** The port of this computer that the sandbox has to reach. Nothing is served there: the caller is only asked. */
  door: number;
  /** The command, with the inner end beside it. `forwarded` are the ports inside that lead out. */
  around(command: Command, forwarded: number[]): Command;
  close(): void;
}

export async function openTunnel(): Promise<Tunnel> {
  const key = randomBytes(24).toString('hex');
  const callers = new Set<Socket>();
  let inner: ClientHttp2Session | undefined;

  const server = createServer({ noDelay: true }, (socket) => {
    callers.add(socket.on('close', () => callers.delete(socket)));
    const session = connect('http://sandbox', { ...TUNNEL_OPTIONS, createConnection: () => socket });
    session.on('error', () => socket.destroy());
    ask(session, { ':path': '/key' })
      .then(({ stream, answer }) => {
        stream.resume();
        if (answer !== key) return void session.destroy();
        session.setLocalWindowSize(TUNNEL_WINDOW_BYTES);
        inner = session;
      })
      .catch(() => session.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const door = (server.address() as AddressInfo).port;

  return {
    door,
    around: ({ program, args, env }, forwarded) => {
      const own = ownProgram('sandbox-tunnel');
      const order: TunnelOrder = { door, key, foreign: [...forwarded, ...PROXY_PORTS] };
      return {
        program: SHELL,
        args: ['-c', BESIDE, 'ralph', own.program, ...own.args, program, ...args],
        env: { ...env, [TUNNEL_VARIABLE]: JSON.stringify(order) },
      };
    },
    ports: async () => {
      const reply = inner && (await ask(inner, { ':path': '/ports' }).catch(() => undefined));
      reply?.stream.resume();
      return reply?.answer.match(/\d+/g)?.map(Number) ?? [];
    },
    dial: async (port) => {
      if (!inner) throw new Error('the sandbox has not called yet');
      return (await ask(inner, { ':method': 'CONNECT', ':authority': `localhost:${port}` })).stream;
    },
    close: () => {
      server.close();
      inner?.destroy();
      for (const socket of callers) socket.destroy();
    },
  };
}

function ask(
  session: ClientHttp2Session,
  headers: OutgoingHttpHeaders,
): Promise<{ stream: ClientHttp2Stream; answer: string }> {
  return new Promise((resolve, reject) => {
    const stream = session.request(headers);
    stream.on('error', reject).on('close', () => reject(new Error('the sandbox refused the call')));
    stream.on('response', ({ answer = '' }) => resolve({ stream, answer: String(answer) }));
  });
}
