import { spawn } from 'node:child_process';
import { ownProgram } from './paths';
import { isWindows, SHELL } from './platform';

/**
 * Starts a process that ends the marked tree if this one dies, however it dies, and then removes `folder`. Returns the
 * function that dismisses it.
 */
export function startReaper(mark: string, folder = ''): () => void {
  // There the kernel does this (see `createJob`).
  if (isWindows) return () => undefined;
  const { program, args, env } = ownProgram('reaper');
  // A shell does the waiting, so that the second runtime costs nothing unless it is needed. Its read ends with our pipe.
  const script = 'read -r mark; read -r _; RALPH_REAP=$mark exec "$@"';
  const reaper = spawn(SHELL, ['-c', script, 'ralph-reaper', program, ...args], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: { ...env, RALPH_REAP_FOLDER: folder },
  });
  reaper.stdin.on('error', () => undefined).write(`${mark}\n`);
  return () => reaper.kill('SIGKILL');
}
