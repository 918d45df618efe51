import { spawn } from 'node:child_process';
import type { Environment } from '../environment';
import { type Command, isWindows, SHELL } from '../platform';
import { startable } from '../program';
import { collect, type Output } from './output';
import { refusalIn } from './ownership';
import { runInShell } from './shells';

/** A worktree lies deep in the data folder, and Windows limits a path to 260 characters unless asked. */
const LONG_PATHS = isWindows ? ['-c', 'core.longpaths=true'] : [];

const SETTINGS = [
  'maintenance.auto=false',
  'gc.auto=0',
  'core.quotePath=false',
  'core.fsmonitor=',
  'core.filesRefLockTimeout=3000',
];
const FLAGS = ['--no-optional-locks', ...SETTINGS.flatMap((each) => ['-c', each]), ...LONG_PATHS];
/** The project's hooks are for commits, which run them in a terminal and within the time limits. */
const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null'];

/** Where git runs, and with what environment. */
export interface Checkout {
  cwd: string;
  env: Environment;
}

export interface GitOptions {
  /** Exit codes besides 0 that the caller deals with. */
  expect?: number[];
  input?: string;
  runsHooks?: boolean;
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

export function git(checkout: Checkout, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const flags = options.runsHooks ? FLAGS : [...FLAGS, ...NO_HOOKS];
  return run(checkout, { program: 'git', args: [...flags, ...args] }, args[0] ?? '', options);
}

/**
 * Several commands as one shell script, which goes on to its end even if the engine is killed. Values reach it through
 * the environment.
 */
export function gitScript(
  checkout: Checkout,
  name: string,
  script: string,
  options: GitOptions = {},
): Promise<GitResult> {
  const prelude = `git() { command git ${[...FLAGS, ...NO_HOOKS].join(' ')} "$@"; }; trap '' HUP INT PIPE`;
  return run(checkout, { program: SHELL, args: ['-c', `${prelude}\n${script}`] }, name, options);
}

/** The same place, with more variables. */
export function withEnv({ cwd, env }: Checkout, more: Environment): Checkout {
  return { cwd, env: { ...env, ...more } };
}

async function run(
  { cwd, env }: Checkout,
  command: Omit<Command, 'env'>,
  verb: string,
  { expect = [], input }: GitOptions,
): Promise<GitResult> {
  const whole = { ...command, env: { ...env, GIT_TERMINAL_PROMPT: '0' } };
  const { code, stdout, stderr } = await (isWindows ? runAlone : runInShell)(whole, cwd, input);
  // Before `expect`, whose callers would take it for a plain no.
  const refusal = code ? refusalIn(stderr) : undefined;
  if (refusal) throw refusal;
  if (code !== null && (code === 0 || expect.includes(code))) return { code, stdout, stderr };
  throw new GitError(verb, code === null ? 'it was ended before it finished' : stderr || stdout);
}

function runAlone(command: Command, cwd: string, input?: string): Promise<Output> {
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
  return collect(child);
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
