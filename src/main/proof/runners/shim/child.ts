// The real go or cargo, as the wrapper runs it.
import { spawn, spawnSync } from 'node:child_process';
import { closeSync, openSync, readSync, unlinkSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { TAKEN, WATCH_VARIABLE } from '../hook/protocol';
import { folder } from '../hook/tell';

export type Ending = number | NodeJS.Signals;
type Listener = (text: string) => void;

const FORWARDED: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];
const POLL_MS = 20;

export function runUntouched(program: string, args: string[]): Promise<Ending> {
  return start(program, args, 'inherit', 'inherit');
}

/** Without `onError`, both streams reach `onOutput`, in the order in which they were written. */
export async function runWatched(
  program: string,
  args: string[],
  onOutput: Listener,
  onError?: Listener,
): Promise<Ending> {
  const output = new Spool('output', onOutput);
  const errors = onError && new Spool('errors', onError);
  const drain = (): void => {
    errors?.drain();
    output.drain();
  };
  const timer = setInterval(drain, POLL_MS);
  const ending = await start(program, args, output.file, (errors ?? output).file);
  clearInterval(timer);
  drain();
  for (const spool of [output, errors]) if (spool) closeSync(spool.file);
  return ending;
}

/** What a question to the toolchain printed, or nothing if it failed. */
export function answerOf(program: string, args: string[], cwd?: string): string {
  const { status, stdout } = spawnSync(program, args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 28, timeout: 60_000 });
  return status === 0 ? stdout : '';
}

export function endAs(ending: Ending): void {
  process.exitCode = typeof ending === 'number' ? ending : 128 + constants.signals[ending];
}

/** Calls `onLine` with whole lines, each with its break. */
export class Lines {
  private rest = '';

  constructor(private readonly onLine: Listener) {}

  add(text: string): void {
    const lines = text.split('\n');
    lines[0] = this.rest + lines[0];
    this.rest = lines.pop() ?? '';
    for (const line of lines) this.onLine(`${line}\n`);
  }

  end(): void {
    if (this.rest) this.onLine(this.rest);
    this.rest = '';
  }
}

function start(program: string, args: string[], out: number | 'inherit', err: number | 'inherit'): Promise<Ending> {
  const env = { ...process.env, [WATCH_VARIABLE]: TAKEN };
  const child = spawn(program, args, { env, stdio: ['inherit', out, err] });
  const forward = (signal: NodeJS.Signals): boolean => child.kill(signal);
  for (const signal of FORWARDED) process.on(signal, forward);
  return new Promise<Ending>((resolve) => {
    child.on('exit', (code, signal) => resolve(signal ?? code ?? 1));
    child.on('error', (error) => {
      process.stderr.write(`${program}: ${error.message}\n`);
      resolve(127);
    });
  }).finally(() => {
    for (const signal of FORWARDED) process.off(signal, forward);
  });
}

/** A file in place of a pipe: its end is known when the program exits, even if a test has left a server holding it. */
class Spool {
  readonly file: number;
  private position = 0;
  private readonly buffer = Buffer.alloc(2 ** 16);
  private readonly decoder = new StringDecoder();

  constructor(
    name: string,
    private readonly listener: Listener,
  ) {
    const path = join(folder, `${name}-${process.pid}`);
    this.file = openSync(path, 'a+');
    unlinkSync(path);
  }

  drain(): void {
    for (let size = this.buffer.length; size === this.buffer.length; this.position += size) {
      size = readSync(this.file, this.buffer, 0, this.buffer.length, this.position);
      if (size) this.listener(this.decoder.write(this.buffer.subarray(0, size)));
    }
  }
}
