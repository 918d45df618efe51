// Passes a call on to the process that drives the run which it is about.
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { ORPCError } from '@orpc/client';
import { version } from '../../../../package.json';
import { Problem } from '../../../core/problem';
import { addressOf, type EngineAddress } from './address';

/** What only the process that drives a run can do. All else is read from its journal, or waits for it to halt. */
export const FOR_DRIVER =
  /^(runs\.(pause|stop|tryNow|answer|lookAgain|excuse|permit|retry|skip)|stepIn\.(note|takeOver)|pulls\.(?!open)\w+)$/;

/** The code with which a process answers that it no longer drives the run. */
export const NOT_HERE = 'NOT_HERE';
const PATIENCE_MS = 15_000;
const RETRY_MS = 50;

interface Call {
  path: readonly string[];
  input: unknown;
}

/** Undefined once no other process drives the run, so that the call is for this one. */
export async function callDriver(
  home: string,
  driverOf: () => number | undefined,
  call: Call,
): Promise<{ output: unknown } | undefined> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  for (let pid = driverOf(); pid !== undefined && pid !== process.pid; pid = driverOf()) {
    const address = addressOf(home, pid);
    // An update leaves a resident engine its runs, which the person can reach in no other way.
    if (address?.version !== version && !address?.resident && driverOf() === pid) {
      const other = address ? `Ralph Studio ${address.version}` : 'an older Ralph Studio';
      throw new Problem(
        `This run is driven by ${other} (process ${pid}), and this is ${version}. Steer it there, or update both.`,
        'conflict',
      );
    }
    try {
      if (address) return { output: await send(address, call, signal) };
    } catch (error) {
      if (error instanceof ORPCError && error.code !== NOT_HERE) throw error;
    }
    if (signal.aborted) throw new Problem(`The process that drives this run (${pid}) does not answer.`, 'conflict');
    // It is letting go of the run.
    await sleep(RETRY_MS);
  }
  return undefined;
}

async function send({ socket, token }: EngineAddress, { path, input }: Call, signal: AbortSignal): Promise<unknown> {
  const [{ RPCLink }, { WebSocket }] = await Promise.all([import('@orpc/client/websocket'), import('ws')]);
  const websocket = new WebSocket('ws://engine', {
    createConnection: () => connect(socket),
    headers: { authorization: token },
  });
  websocket.on('error', () => undefined);
  try {
    await once(websocket, 'open', { signal });
    const link = new RPCLink({ websocket: websocket as unknown as globalThis.WebSocket });
    return await link.call(path, input, { context: {}, signal });
  } finally {
    websocket.terminate();
  }
}
