// To start a program, Node copies its whole process, which holds up the engine for longer than most git commands take.
// A waiting shell starts one at a fraction of that cost, and a task needs a dozen.
import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { resolve } from 'node:path';
import type { Environment } from '../environment';
import { type Command, SHELL } from '../platform';
import { treeVariable } from '../tree';
import { collect, type Output } from './output';

const IDLE_MS = 5000;
const CODE_LENGTH = 3;
/** These differ from one command to the next. A shell is started with the others. */
const CHANGING = /^(GIT_|GITHEAD_|RALPH)\w*$/;

/** The shells with nothing to do, each with the kind of command that it serves. */
const waiting = new Map<ChildProcess, { kind: string; expiry: NodeJS.Timeout }>();

/** Runs a command as `spawn` would, except that 127 stands for a missing program or folder. */
export async function runInShell({ program, args, env }: Command, cwd: string, input = ''): Promise<Output> {
  const own = Object.keys(env).filter((name) => CHANGING.test(name));
  const shared = Object.fromEntries(Object.entries(env).filter(([name]) => !CHANGING.test(name)));
  const command = [...own.map((name) => `${name}=${word(env[name] ?? '')}`), 'exec', ...[program, ...args].map(word)];
  const format = input.replace(/[%\\]/g, '$&$&').replaceAll('\0', '\\000');
  const feed = input ? `printf -- ${word(format)} |` : '';
  const work = `(cd -P ${word(resolve(cwd))} || exit 127; ${feed} ${command.join(' ')}) </dev/null`;
  const marker = randomUUID();

  // A run's tree is ended session by session, so a shell serves the commands of one tree, or only those of none.
  const kind = JSON.stringify([shared, own.filter((name) => name.startsWith(treeVariable('')))]);
  const shell = take(kind, shared);
  // In braces, so that a line that a crash cuts short does nothing.
  shell.stdin?.write(`{ ${work}; printf %0${CODE_LENGTH}d%s $? ${marker}; printf %s ${marker} >&2; }\n`);
  const { stdout, stderr } = await collect(shell, marker);
  const [end, errorEnd] = [stdout.indexOf(marker) - CODE_LENGTH, stderr.indexOf(marker)];
  if (end < 0 || errorEnd < 0) return { code: null, stdout, stderr };
  putBack(shell, kind);
  return {
    code: Number(stdout.slice(end, end + CODE_LENGTH)),
    stdout: stdout.slice(0, end),
    stderr: stderr.slice(0, errorEnd),
  };
}

/** Between single quotes, no character means anything to a shell. */
function word(text: string): string {
  if (text.includes('\0')) throw new Error('A command cannot hold a null character.');
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

function take(kind: string, env: Environment): ChildProcess {
  const [idle] = [...waiting].findLast(([, each]) => each.kind === kind) ?? [];
  if (idle) {
    forget(idle);
    return idle;
  }
  // It ends with its input, so also with the engine.
  const shell = spawn(SHELL, ['-s'], { cwd: '/', env, detached: true });
  shell.stdin.on('error', () => undefined);
  // While it works, the time limit keeps the engine alive.
  for (const handle of [shell, ...([shell.stdin, shell.stdout, shell.stderr] as Socket[])]) handle.unref();
  return shell.on('exit', () => forget(shell));
}

function putBack(shell: ChildProcess, kind: string): void {
  if (shell.exitCode !== null || shell.signalCode) return;
  const dismiss = (): void => {
    forget(shell);
    shell.stdin?.end();
  };
  waiting.set(shell, { kind, expiry: setTimeout(dismiss, IDLE_MS).unref() });
}

function forget(shell: ChildProcess): void {
  clearTimeout(waiting.get(shell)?.expiry);
  waiting.delete(shell);
}
