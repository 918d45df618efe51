// The inner end of a tunnel. It ends with the sandbox.
import { createServer } from 'node:http2';
import { connect } from 'node:net';
import { connectTo, joinStreams, listeningPorts } from '../ports';
import { TUNNEL_OPTIONS, TUNNEL_VARIABLE, TUNNEL_WINDOW_BYTES, type TunnelOrder } from './tunnel-terms';

const RECALL_MS = 250;

const { door, key, foreign }: TunnelOrder = JSON.parse(process.env[TUNNEL_VARIABLE] ?? '');
const isOwn = (port: number): boolean => !foreign.includes(port);

const server = createServer(TUNNEL_OPTIONS);
server.on('session', (session) => session.setLocalWindowSize(TUNNEL_WINDOW_BYTES));
server.on('stream', async (stream, headers) => {
  stream.on('error', () => undefined);
  try {
    if (headers[':method'] !== 'CONNECT') {
      const answer = headers[':path'] === '/key' ? key : listeningPorts().filter(isOwn).join();
      return stream.respond({ answer }, { endStream: true });
    }
    const port = Number(headers[':authority']?.split(':').at(-1));
    if (!isOwn(port)) return stream.close();
    joinStreams(stream, await connectTo(port, ['127.0.0.1', '::1']));
    stream.respond();
  } catch {
    stream.close();
  }
});

function call(): void {
  const socket = connect({ port: door, host: '127.0.0.1', noDelay: true }, () => server.emit('connection', socket));
  socket.on('error', () => undefined).on('close', () => setTimeout(call, RECALL_MS));
}
call();
