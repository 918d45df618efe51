import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createSecureServer } from 'node:http2';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** An authority of its own in `dir`, and what it signed for the server and for a client. */
function makeCertificates(dir: string) {
  const openssl = (line: string) =>
    execFileSync('openssl', line.split(' '), { cwd: dir, env: { PATH: process.env.PATH }, stdio: 'pipe' });
  const newKey = '-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes';
  openssl(`req -x509 ${newKey} -days 2 -subj /CN=Tests -keyout ca.key -out ca.pem`);
  for (const [name, use] of [
    ['server', 'subjectAltName=DNS:localhost,DNS:temporal.test\nextendedKeyUsage=serverAuth'],
    ['client', 'extendedKeyUsage=clientAuth'],
  ]) {
    writeFileSync(join(dir, 'use'), use);
    openssl(`req ${newKey} -subj /CN=${name} -keyout ${name}.key -out request`);
    openssl(`x509 -req -in request -CA ca.pem -CAkey ca.key -CAcreateserial -days 2 -extfile use -out ${name}.pem`);
  }
}

/** Stands before a Temporal server as a hosted one's does: it ends TLS, and demands the key or a client certificate. */
export async function startGate(serverAddress: string, { key = '', wantsCertificate = false } = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'ralph-gate-')));
  makeCertificates(dir);
  const read = (name: string) => readFileSync(join(dir, name));
  const server = createSecureServer({
    key: read('server.key'),
    cert: read('server.pem'),
    ...(wantsCertificate && { ca: read('ca.pem'), requestCert: true }),
  });
  const ignore = () => undefined;
  const upstream = connect(`http://${serverAddress}`).on('error', ignore);
  const sockets = new Set();
  /** The last part of each call's path, by whether it was let through. */
  const calls = { passed: [] as string[], refused: [] as string[] };
  server.on('connection', (socket) => sockets.add(socket));
  server.on('stream', (stream, { authorization, ...headers }) => {
    stream.on('error', ignore);
    const isRefused = key && authorization !== `Bearer ${key}`;
    calls[isRefused ? 'refused' : 'passed'].push(headers[':path'].split('/').at(-1));
    if (isRefused) {
      const refusal = { 'grpc-status': '16', 'grpc-message': 'Request unauthorized.' };
      stream.respond({ ':status': 200, 'content-type': 'application/grpc', ...refusal }, { endStream: true });
      return;
    }
    const call = upstream.request({ ...headers, ':scheme': 'http' }).on('error', () => stream.destroy());
    let trailers = {};
    call.on('trailers', (given) => {
      trailers = given;
    });
    call.on('response', (answer) => {
      if (stream.destroyed) return;
      // A failure has its status among the headers, and nothing after them.
      const isWhole = 'grpc-status' in answer;
      stream.respond(answer, { endStream: isWhole, waitForTrailers: !isWhole });
      if (isWhole) call.resume();
      else call.pipe(stream.on('wantTrailers', () => stream.sendTrailers(trailers)));
    });
    stream.on('close', () => call.destroy()).pipe(call);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return {
    port,
    /** By a name that its certificate has. The other is `temporal.test`. */
    address: `localhost:${port}`,
    caPath: join(dir, 'ca.pem'),
    certificatePath: join(dir, 'client.pem'),
    certificateKeyPath: join(dir, 'client.key'),
    calls,
    stop() {
      server.close();
      upstream.destroy();
      for (const socket of sockets) socket.destroy();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
