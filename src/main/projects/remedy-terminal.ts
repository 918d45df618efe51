import { randomBytes } from 'node:crypto';
import { EventEmitter, on } from 'node:events';
import { homedir } from 'node:os';
import type { RemedyAction, TerminalSize } from '../../core/api/models';
import type { SetupUpdate } from '../../core/api/welcome';
import { Problem } from '../../core/problem';
import type { Environment } from '../system/environment';
import { isWindows, KEYBOARD, SHELL } from '../system/platform';
import { runInPty } from '../system/pty';
import { startReaper } from '../system/reaper';
import type { Running } from '../system/runner';
import { treeVariable } from '../system/tree';
import { readinessOf } from './readiness';

const running = new Map<string, Running>();

export function runningRemedy(tool: string): Running | undefined {
  return running.get(tool);
}

/** Windows has no shell for us until Git is installed, so its commands are plain or quoted words. */
function wordsOf(command: string): string[] {
  if (!isWindows) return [SHELL, '-c', command];
  return [...command.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
}

/** Runs the command that the tool's readiness shows, in the home folder, so that no project has a say in it. */
export async function* runRemedy(
  home: string,
  environment: Promise<Environment>,
  { tool, action, ...size }: { tool: string; action: RemedyAction } & TerminalSize,
  signal?: AbortSignal,
): AsyncGenerator<SetupUpdate> {
  const env = await environment;
  const { title, remedy } = await readinessOf(home, tool, env);
  const [program, ...args] = remedy?.action === action && remedy.command ? wordsOf(remedy.command) : [];
  if (!program) throw new Problem(`${title} has changed since it was checked. Close this and look again.`, 'conflict');
  if (running.has(tool)) throw new Problem(`${title} is still being set up. Try again in a moment.`, 'conflict');

  const updates = new EventEmitter();
  const stream = on(updates, 'update', { signal }) as AsyncIterable<[SetupUpdate]>;
  const variable = treeVariable(`setup-${randomBytes(4).toString('hex')}`);
  const launch = { program, args, cwd: homedir(), env, input: KEYBOARD, treeVariable: variable };
  const terminal = runInPty(launch, (text) => updates.emit('update', { text }));
  const dismissReaper = startReaper(`${variable}=`);
  running.set(tool, terminal);
  terminal.resize(size);
  void terminal.finished
    .catch(() => 1)
    .then((exitCode) => {
      running.delete(tool);
      dismissReaper();
      updates.emit('update', { exitCode });
    });
  try {
    for await (const [update] of stream) {
      yield update;
      if ('exitCode' in update) return;
    }
  } finally {
    if (running.get(tool) === terminal) terminal.end();
  }
}
