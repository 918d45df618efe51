// Turns a command as POSIX would take it into one that Windows can start.
import { execFileSync } from 'node:child_process';
import { accessSync, readFileSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { Problem } from '../../../core/problem';
import type { Environment } from '../environment';
import { type Command, SHELL } from '../platform';
import { readShim } from './shim';

const EXTENSIONS = ['.exe', '.com', '.cmd', '.bat'];
const PLAIN_WORD = /^[\w@./:-]+$/;
/** A launcher can lead to npm's file, and that to an interpreter's. More than this is a circle. */
const MOST_SHIMS = 4;

/** Finding Git's folder takes a process. */
const shells = new Map<string, string>();

export function windowsCommand(command: Command): Command {
  return command.program === SHELL ? inShell(command) : throughShims(command, [], MOST_SHIMS);
}

/** cmd.exe with a line of ours. A path goes in as a quoted `%VARIABLE%`, whose value it does not read again. */
export function inCmd(line: string, env: Environment): Command {
  const program = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'cmd.exe');
  return { program, args: ['/d', '/v:off', '/s', '/c', `"${line}"`], env, windowsVerbatimArguments: true };
}

function throughShims({ program, args, env }: Command, folders: string[], allowed: number): Command {
  const path = locate(program, [...folders, ...foldersOf(env)]);
  if (!path || allowed < 0) throw new Problem(`${program} is not installed, or not on the PATH.`, 'not-found');
  if (!/\.(cmd|bat)$/i.test(path)) return { program: path, args, env };

  const shim = readShim(path, readFileSync(path, 'utf8'));
  if (shim) {
    const paths = Object.entries(shim.paths ?? {}).map(([name, first]) => [
      name,
      [first, env[name] || []].flat().join(delimiter),
    ]);
    const next = {
      program: shim.program,
      args: [...shim.args, ...args],
      env: { ...env, ...Object.fromEntries(paths) },
    };
    return throughShims(next, [dirname(path)], allowed - 1);
  }
  if (!args.every((arg) => PLAIN_WORD.test(arg)))
    throw new Problem(`${path} is a batch file, which cannot be given text safely. Choose the program that it starts.`);
  return inCmd(['"%RALPH_BATCH%"', ...args].join(' '), { ...env, RALPH_BATCH: path });
}

/** `args` is `-c LINE`. The shell splits a Windows command line by rules of its own, so LINE goes in a variable. */
function inShell({ args: [, line = ''], env }: Command): Command {
  const program = gitsShell(env) ?? locate('sh', foldersOf(env));
  if (!program)
    throw new Problem('Commands need the shell of Git for Windows. Install it from https://git-scm.com/downloads.');
  // Its own `find` and `sort` have to come before those of Windows.
  const PATH = [dirname(program), env.PATH].join(delimiter);
  return { program, args: ['-c', 'eval "$RALPH_LINE"'], env: { ...env, PATH, RALPH_LINE: line } };
}

function gitsShell(env: Environment): string | undefined {
  if (!locate('git', foldersOf(env))) return undefined;
  const { program, args, ...options } = windowsCommand({ program: 'git', args: ['--exec-path'], env });
  if (!shells.has(program)) {
    // It answers ROOT/mingw64/libexec/git-core, whichever launcher is on the PATH.
    const core = execFileSync(program, args, { ...options, encoding: 'utf8', windowsHide: true }).trim();
    shells.set(program, join(core, '..', '..', '..', 'usr', 'bin', 'sh.exe'));
  }
  return [shells.get(program) ?? ''].find(isThere);
}

/** Windows itself would look in the current folder first, where a project could keep a `git.exe`. */
function foldersOf(env: Environment): string[] {
  return (env.PATH ?? '').replaceAll('"', '').split(delimiter).filter(isAbsolute);
}

function locate(program: string, folders: string[]): string | undefined {
  const endings = EXTENSIONS.some((each) => program.toLowerCase().endsWith(each)) ? [''] : EXTENSIONS;
  const places = isAbsolute(program) ? [program] : folders.map((folder) => join(folder, program));
  return places.flatMap((place) => endings.map((ending) => place + ending)).find(isThere);
}

/** Unlike `existsSync`, it does not follow links: a Store app's alias, such as winget's, cannot be followed. */
function isThere(path: string): boolean {
  try {
    accessSync(path);
    return true;
  } catch {
    return false;
  }
}
