import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Command } from '../platform';
import { endChild, startable } from '../program';

const TIME_LIMIT_MS = 15 * 60_000;
const OUTPUT_LIMIT = 64 * 2 ** 20;

export interface Output {
  /** Null if it was ended before it finished. */
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Limits {
  timeLimitMs?: number;
  signal?: AbortSignal;
  /** Gets what git says about its work, as it comes. */
  onStderr?: (text: string) => void;
}

/**
 * Detached, so that Ctrl-C in our terminal does not cut a write to the repository short. At a limit it is ended with its
 * whole group, so that a filter goes too.
 * @package
 */
export async function runDetached(
  command: Command,
  cwd: string,
  input?: string,
  { timeLimitMs = TIME_LIMIT_MS, signal, onStderr }: Limits = {},
): Promise<Output> {
  signal?.throwIfAborted();
  const { program, args, ...options } = startable(command);
  const stdin = input === undefined ? 'ignore' : 'pipe';
  const child = spawn(program, args, {
    ...options,
    cwd,
    detached: true,
    windowsHide: true,
    stdio: [stdin, 'pipe', 'pipe'],
  });
  child.stdin?.on('error', () => undefined).end(input);

  const end = (): void => {
    endChild(child);
    child.stdout?.destroy();
    child.stderr?.destroy();
  };
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    child[name]?.setEncoding('utf8').on('data', (text: string) => {
      output[name] += text;
      if (output[name].length > OUTPUT_LIMIT) end();
    });
  if (onStderr) child.stderr?.on('data', onStderr);
  const timer = setTimeout(end, timeLimitMs);
  signal?.addEventListener('abort', end);
  const [code] = await once(child, 'close').finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', end);
  });
  return { code, ...output };
}
