// The linter keeps what is marked as the package's within this folder, so everything else uses git through its verbs.
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../environment';
import { type Command, isWindows, SHELL } from '../platform';
import { type Limits, runDetached } from './output';
import { refusalIn } from './ownership';

/** A worktree lies deep in the data folder, and Windows limits a path to 260 characters unless asked. */
const LONG_PATHS = isWindows ? ['-c', 'core.longpaths=true'] : [];

const SETTINGS = [
  'maintenance.auto=false',
  'gc.auto=0',
  'core.quotePath=false',
  'core.fsmonitor=',
  // Another run, or the person's own git, may hold a ref for a moment.
  'core.filesRefLockTimeout=3000',
  'core.packedRefsTimeout=3000',
];
const FLAGS = ['--no-optional-locks', ...SETTINGS.flatMap((each) => ['-c', each]), ...LONG_PATHS];
/** The project's hooks are for commits, which run them in a terminal and within the time limits. */
const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null'];

/** Where git runs, and with what environment. */
export interface Checkout {
  cwd: string;
  env: Environment;
}

interface GitOptions extends Limits {
  /** Exit codes besides 0 that the caller deals with. */
  expect?: number[];
  input?: string;
  runsHooks?: boolean;
  /** Each is `key=value`. */
  settings?: string[];
}

interface GitResult {
  code: number;
  stdout: string;
  stderr: string;
}

export class GitError extends Error {
  constructor(
    verb: string,
    readonly output: string,
  ) {
    super(`git ${verb} failed: ${output.trim().split('\n').at(-1)}`);
  }
}

/** @package */
export function git(checkout: Checkout, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const flags = options.runsHooks ? FLAGS : [...FLAGS, ...NO_HOOKS];
  const settings = options.settings?.flatMap((each) => ['-c', each]) ?? [];
  return run(checkout, { program: 'git', args: [...flags, ...settings, ...args] }, args[0] ?? '', options);
}

/**
 * Several commands as one shell script, which goes on to its end even if the engine is killed. Values reach it through
 * the environment.
 * @package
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
  { expect = [], input, ...limits }: GitOptions,
): Promise<GitResult> {
  const whole = { ...command, env: { ...env, GIT_TERMINAL_PROMPT: '0' } };
  const { code, stdout, stderr } = await runDetached(whole, cwd, input, limits).catch((error: Error) => {
    // Node blames the program for a missing folder.
    throw existsSync(cwd) ? error : new GitError(verb, `the folder ${cwd} is gone`);
  });
  // Before `expect`, whose callers would take it for a plain no.
  const refusal = code ? refusalIn(stderr) : undefined;
  if (refusal) throw refusal;
  if (code !== null && (code === 0 || expect.includes(code))) return { code, stdout, stderr };
  throw new GitError(verb, code === null ? 'it was ended before it finished' : stderr || stdout);
}

/**
 * The output of a command that prints one value.
 * @package
 */
export async function gitValue(checkout: Checkout, args: string[], options?: GitOptions): Promise<string> {
  return (await git(checkout, args, options)).stdout.replace(/\n$/, '');
}

/**
 * The output of a command that ends each field with a null character.
 * @package
 */
export async function gitFields(checkout: Checkout, args: string[], options?: GitOptions): Promise<string[]> {
  return (await git(checkout, args, options)).stdout.split('\0').filter(Boolean);
}

/**
 * Arguments and input that name exactly these paths, whatever characters they hold.
 * @package
 */
export function exactPaths(paths: string[]): { args: string[]; input: string } {
  return {
    args: ['--pathspec-from-file=-', '--pathspec-file-nul'],
    input: paths.map((path) => `:(literal)${path}\0`).join(''),
  };
}

/** Gives `work` an empty folder of its own, for an index or a patch. */
export async function withScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'ralph-git-'));
  return work(folder).finally(() => rmSync(folder, { recursive: true, force: true }));
}
