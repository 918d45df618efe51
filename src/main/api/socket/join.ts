// The far end of a link from another computer: it joins its own input and output to the resident engine's socket.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, statSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Problem } from '../../../core/problem';
import { ownBuild } from '../../computers/build';
import { dataLinesOf, lineOf } from '../../computers/lines';
import { textIfAny } from '../../system/attempt';
import { RETRY_MS, withLock } from '../../system/lock';
import { appRoot, dataHome } from '../../system/paths';
import { openPrivate } from '../../system/private-files';
import { residentsIn } from './address';

const STARTING_MS = 45_000;
const MOST_STARTS = 3;
const LARGEST_LOG = 2 ** 20;

interface Joined {
  socket: Socket;
  token: string;
}

/** For a caller of another build it only tells its own. */
export async function joinResident(callersBuild?: string): Promise<void> {
  process.stdout.write(lineOf('build', ownBuild()));
  if (callersBuild !== ownBuild()) return;
  process.stdout.write(lineOf('starting', ''));
  const home = dataHome();
  const { socket, token } =
    (await reach(home)) ?? (await withLock(join(home, 'resident'), 'starting', () => startAndReach(home)));
  process.stdout.write(lineOf('token', token));
  await Promise.race([pipeline(process.stdin, socket), sendOut(socket)]).catch(() => undefined);
  socket.destroy();
  process.stdin.destroy();
}

/** Each write waits for the last, or the stream would join them into one that a profile's output can cut into. */
async function sendOut(socket: Socket): Promise<void> {
  const write = promisify<string, void>(process.stdout.write.bind(process.stdout));
  for await (const bytes of socket) for (const line of dataLinesOf(bytes)) await write(line);
}

async function reach(home: string): Promise<Joined | undefined> {
  const address = residentsIn(home).find(({ resident }) => resident.build === ownBuild());
  if (!address) return undefined;
  const socket = connect(address.socket);
  return once(socket, 'connect').then(
    () => ({ socket, token: address.resident.token }),
    () => undefined,
  );
}

async function startAndReach(home: string): Promise<Joined> {
  const [log, patience] = [join(home, 'engine.log'), AbortSignal.timeout(STARTING_MS)];
  let [starts, isUp] = [0, false];
  while (!patience.aborted) {
    const joined = await reach(home);
    if (joined) return joined;
    if (!isUp) {
      if (starts++ === MOST_STARTS) break;
      isUp = true;
      startEngine(log, () => {
        isUp = false;
      });
    }
    await sleep(RETRY_MS);
  }
  throw new Problem(`The engine did not start. ${textIfAny(log)?.slice(-2000) ?? ''}`);
}

/** In a session of its own, and holding nothing of the connection, which can so end without it. */
function startEngine(log: string, onEnd: () => void): void {
  const isFull = (statSync(log, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_LOG;
  const output = openPrivate(log, isFull ? 'w' : 'a');
  const args = [join(appRoot, 'out', 'main', 'cli.js'), 'engine'];
  spawn(process.execPath, args, { detached: true, stdio: ['ignore', output, output] })
    .on('error', onEnd)
    .on('exit', onEnd)
    .unref();
  closeSync(output);
}
