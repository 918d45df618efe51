import { randomUUID } from 'node:crypto';
import { createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '../../../core/problem';
import { type Command, KEYBOARD } from '../platform';
import type { Launch, Running } from '../runner';
import { TERMINAL } from '../terminal';
import { windowsCommand } from './command';
import { inConsole, inPipe, type Open } from './hosts';
import { createJob, type Job } from './kernel';

/** What the wrapper is to start. It gets this through a pipe, so no command line and no file holds any of it. */
export interface Order extends Command {
  cwd: string;
  input?: { path: string; flags: string };
  /** The device to write to, in place of the wrapper's own output. */
  screen?: string;
}

interface Outcome {
  code: number;
  complaint?: string;
}

/** What a session takes from the system. */
export interface Means {
  address: string;
  job: Job;
  open: Open;
}

const CONSOLE = { input: { path: '\\\\.\\CONIN$', flags: 'r+' }, screen: '\\\\.\\CONOUT$' };
const CANNOT_START = 127;
const KILLED = 137;
const DRAIN_MS = 5000;

export function runOnWindows(launch: Launch, onOutput: (text: string) => void): Running {
  let order: Order;
  try {
    order = orderFor(launch);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    // As a shell tells it, and like any output only once the caller has its `Running`.
    const finished = sleep(0).then(() => {
      onOutput(`${error.message}\r\n`);
      return CANNOT_START;
    });
    return { finished, end: () => undefined, write: () => undefined, resize: () => undefined };
  }
  const address = `\\\\.\\pipe\\ralph-${randomUUID()}`;
  return runOrder(order, { address, job: createJob(), open: order.screen ? inConsole : inPipe }, onOutput);
}

function orderFor({ program, args, env, cwd, input, isAttended }: Launch): Order {
  const command = windowsCommand({ program, args, env: { ...env, TERM: TERMINAL.type } });
  if (input === KEYBOARD) return { ...command, cwd, input: CONSOLE.input, screen: CONSOLE.screen };
  const screen = isAttended ? CONSOLE.screen : undefined;
  return { ...command, cwd, input: input ? { path: input, flags: 'r' } : undefined, screen };
}

/** Has the wrapper start the order inside the job, which is ended when the command exits. */
export function runOrder(order: Order, { address, job, open }: Means, onOutput: (text: string) => void): Running {
  // The person's options for Node are meant for their command, which does get them.
  const { NODE_OPTIONS: _, ...env } = order.env;
  const host = open({ ...env, RALPH_ENGINE: address }, onOutput);
  const server = createServer().listen(address);

  let isEnded = false;
  let wrapper: Socket | undefined;
  const exited = new Promise<Outcome>((resolve, reject) => {
    // The wrapper never came, and has printed why.
    host.drained.then(() => wrapper ?? resolve({ code: CANNOT_START }), reject);
    server.on('error', reject).once('connection', (socket) => {
      wrapper = socket;
      socket.on('error', () => undefined).on('close', () => resolve({ code: KILLED }));
      if (isEnded) socket.destroy();
      else talk(socket, order, job).then(resolve, reject);
    });
  });

  const finish = async (): Promise<number> => {
    try {
      const { code, complaint } = await exited.finally(() => job.end());
      await Promise.race([host.drained, sleep(DRAIN_MS, undefined, { ref: false })]);
      if (complaint) onOutput(`${complaint}\r\n`);
      return code;
    } finally {
      wrapper?.destroy();
      server.close();
      host.close();
    }
  };
  return {
    finished: finish(),
    end: () => {
      isEnded = true;
      wrapper?.destroy();
    },
    write: host.write,
    resize: host.resize,
  };
}

function talk(wrapper: Socket, order: Order, job: Job): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    let heard = '';
    let isOrdered = false;
    wrapper.setEncoding('utf8').on('data', (text: string) => {
      heard += text;
      const [pid, outcome] = heard.split('\n').slice(0, -1);
      try {
        if (outcome) resolve(JSON.parse(outcome));
        if (!pid || isOrdered) return;
        isOrdered = true;
        // It is waiting for our answer, so the id is still its own.
        job.add(Number(pid));
        wrapper.write(`${JSON.stringify(order)}\n`);
      } catch (error) {
        reject(error);
      }
    });
  });
}
