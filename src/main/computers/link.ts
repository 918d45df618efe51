// The contract, served by the engine of another computer.
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { createORPCClient, ORPCError } from '@orpc/client';
import type { Api } from '../../core/api/contract';
import { ComputerTrouble, type TroubleKind } from '../../core/computers/trouble';
import type { Environment } from '../system/environment';
import { quoted } from '../system/quoting';
import { MARK } from './lines';
import { routeTo, sshCommand } from './route';
import { startScript, troubleOf } from './script';

const OPENING_MS = 60_000;

/** `node` is a link to the Node.js with which it was installed, which may since have been replaced. */
const JOIN = `if [ -f "$folder/package.json" ]; then
  node="$folder/node"; [ -x "$node" ] || { login_path; node=node; }
  exec "$node" "$folder/out/main/cli.js" link "$build"
fi
login_path
if command -v ralph-studio >/dev/null; then say other ''; exec ralph-studio link "$build"; fi
for each in "$HOME"/.ralph-studio/*/package.json; do [ -f "$each" ] && say other '' && exit; done
say missing ''`;

/** What the end of the script means, by the last of these that it said. */
const ENDINGS: Record<string, TroubleKind> = {
  began: 'engine-failed',
  missing: 'command-missing',
  other: 'other-version',
  starting: 'engine-failed',
};

export interface Link {
  api: Api;
  /** Resolves, and never rejects, once the connection is gone. Calls and streams that were under way then fail. */
  closed: Promise<unknown>;
  close(): void;
}

/** `host` is an address, an alias or the name of an added computer. It never prompts, and fails with `ComputerTrouble`. */
export async function linkTo(home: string, env: Environment, host: string): Promise<Link> {
  const [route, { RPCLink }, { WebSocket }] = await Promise.all([
    routeTo(home, env, host),
    import('@orpc/client/websocket'),
    import('ws'),
  ]);
  const wire = new Duplex({
    read: () => undefined,
    write: (bytes, _, done) => void script.input.write(bytes, () => done()),
  });
  let ending: TroubleKind = 'unsupported';
  const script = startScript(route, JOIN, (tag, value) => {
    if (tag === 'data') wire.push(Buffer.from(value, 'base64'));
    else if (tag === 'token') wire.emit('token', value);
    else ending = ENDINGS[tag] ?? ending;
  });
  const closed = script.ended.then((end) => {
    wire.destroy();
    return troubleOf(route, end, ending);
  });
  const orTrouble = <T>(step: Promise<T>): Promise<T> =>
    Promise.race([step.catch(() => closed), closed]).then((outcome) =>
      outcome instanceof ComputerTrouble ? Promise.reject(outcome) : outcome,
    );

  const patience = setTimeout(script.end, OPENING_MS);
  try {
    const [token] = await orTrouble(once(wire, 'token'));
    ending = 'unreachable';
    const websocket = new WebSocket('ws://engine', {
      createConnection: () => wire as Socket,
      headers: { authorization: token },
    });
    websocket.on('error', script.end).on('close', script.end);
    await orTrouble(once(websocket, 'open'));
    const link = new RPCLink({
      websocket: websocket as unknown as globalThis.WebSocket,
      interceptors: [
        ({ next }) =>
          next().catch((error: unknown) => {
            const isLost = !(error instanceof ORPCError) && websocket.readyState !== WebSocket.OPEN;
            throw isLost ? new ComputerTrouble('unreachable', route.name) : error;
          }),
      ],
    });
    const close = (): void => {
      websocket.terminate();
      script.end();
    };
    return { api: createORPCClient(link), closed, close };
  } finally {
    clearTimeout(patience);
  }
}

/** How git reaches the repository at `path` over there. `env` is the whole environment for git. */
export async function gitOver(
  home: string,
  env: Environment,
  host: string,
  path: string,
): Promise<{ url: string; env: Environment }> {
  const ssh = sshCommand(await routeTo(home, env, host));
  // Git would take what a profile prints for its own protocol, so all before our mark is dropped.
  const reach = `${[ssh.program, ...ssh.args].map(quoted).join(' ')} "echo; echo ${MARK}; $2"`;
  const filter = `while read -r line && [ "$line" != ${MARK} ]; do :; done; exec cat`;
  return {
    url: `ralph-studio-computer:${path}`,
    env: { ...ssh.env, GIT_SSH_VARIANT: 'simple', GIT_SSH_COMMAND: `over() { ${reach} | { ${filter}; }; }; over` },
  };
}
