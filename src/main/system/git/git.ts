import { spawn } from 'node:child_process';
import type { Environment } from '../environment';
import { type Command, isWindows } from '../platform';
import { startable } from '../program';
import { collect, type Output } from './output';
import { runInShell } from './shells';

/** A worktree lies deep in the data folder, and Windows limits a path to 260 characters unless asked. */
const LONG_PATHS = isWindows ? ['-c', 'core.longpaths=true'] : [];

/** Where git runs, and with what environment. */
export interface Checkout {
  cwd: string;
  env: Environment;
}

export interface GitOptions {
  /** Exit codes besides 0 that the caller deals with. */
  expect?: number[];
  input?: string;
  signal?: AbortSignal;
}

export interface GitResult {
  code: number;
  stdout: string;
  stderr: string;
}

export class GitError extends Error {
  readonly output: string;

  constructor(verb: string, output: string) {
    super(`git ${verb} failed: ${output.trim().split('\n').at(-1)}`);
    this.output = output;
  }
}

export async function git(
  checkout: Checkout,
  args: string[],
  { expect = [], input, signal }: GitOptions = {},
): Promise<GitResult> {
  const command = {
    program: 'git',
    args: ['--no-optional-locks', '-c', 'maintenance.auto=false', '-c', 'core.quotePath=false', ...LONG_PATHS, ...args],
    env: { ...checkout.env, GIT_TERMINAL_PROMPT: '0' },
  };
  const { code, stdout, stderr } = await (isWindows ? runAlone : runInShell)(command, checkout.cwd, input, signal);
  if (code !== null && (code === 0 || expect.includes(code))) return { code, stdout, stderr };
  throw new GitError(args[0] ?? '', code === null ? 'it was ended before it finished' : stderr || stdout);
}

function runAlone(command: Command, cwd: string, input?: string, signal?: AbortSignal): Promise<Output> {
  const { program, args, ...options } = startable(command);
  // Detached, so that Ctrl-C in our terminal does not cut a write to the repository short.
  const child = spawn(program, args, {
    ...options,
    cwd,
    detached: true,
    windowsHide: true,
    stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
  });
  child.stdin?.on('error', () => undefined).end(input);
  return collect(child, { signal });
}

/** The output of a command that prints one value. */
export async function gitValue(checkout: Checkout, args: string[], options?: GitOptions): Promise<string> {
  return (await git(checkout, args, options)).stdout.replace(/\n$/, '');
}

export function splitZ(output: string): string[] {
  return output.split('\0').filter(Boolean);
}

/** Arguments and input that name exactly these paths, whatever characters they hold. */
export function exactPaths(paths: string[]): { args: string[]; input: string } {
  return {
    args: ['--pathspec-from-file=-', '--pathspec-file-nul'],
    input: paths.map((path) => `:(literal)${path}\0`).join(''),
  };
}
