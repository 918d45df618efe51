// A package manager installs a command as a .cmd file. cmd.exe would read the arguments given to it as commands of its
// own, so the file is read here instead.
import { dirname, join } from 'node:path';

/** What a .cmd file passes its arguments on to. */
export interface Shim {
  /** A path, or a name to look for beside the file and then on the PATH. */
  program: string;
  args: string[];
  /** The folders that it puts first in `PATH` or `NODE_PATH`. */
  paths?: Record<string, string>;
}

/** npm's ends in `"%_prog%" FLAGS "%dp0%\SCRIPT" %*`, with the interpreter named further up. */
const NPM_SCRIPT = /^ +SET "_prog=([\w.-]+)"\r?$[\s\S]*& "%_prog%" ([\w =.-]*)"%dp0%\\([^"%]+)" %\*\s*$/m;
const NPM_PROGRAM = /^CALL :find_dp0\r?\n"%dp0%\\([^"%]+)" +%\*\s*$/m;
/** pnpm's ends in a plain call: of the interpreter's name in an ELSE, or of a path on a line of its own. */
const PNPM_CALL = /^@SETLOCAL\r?\n[\s\S]*?^(?:@| +)((?:"[^"\r\n]+"|[\w=.-]| )+) %\*\r?\n(?:\)\s*)?$(?![\s\S]*\S)/m;
const PNPM_PATHS = /^ *@SET "?(NODE_PATH|PATH)=([^"%\r\n]+?)(?:[;:]%\1%)?"?\r?$/gm;
const OWN_FOLDER = /^%~dp0\\/;
const LAUNCHER = /^@"((?:[^"%]|%%)+)" %\*\s*$/;

export function launcherText(program: string): string {
  return `@"${program.replaceAll('%', '%%')}" %*\r\n`;
}

/** Undefined for a batch file of any other kind. */
export function readShim(path: string, text: string): Shim | undefined {
  const beside = (way: string): string => join(dirname(path), ...way.split('\\'));
  const [, interpreter, flags = '', script = ''] = NPM_SCRIPT.exec(text) ?? [];
  if (interpreter) return { program: interpreter, args: [...flags.split(' ').filter(Boolean), beside(script)] };
  const binary = NPM_PROGRAM.exec(text)?.[1];
  const program = binary ? beside(binary) : LAUNCHER.exec(text)?.[1]?.replaceAll('%%', '%');
  return program ? { program, args: [] } : readPnpmShim(text, beside);
}

function readPnpmShim(text: string, beside: (way: string) => string): Shim | undefined {
  const written = PNPM_CALL.exec(text)?.[1]?.match(/"[^"]+"|\S+/g) ?? [];
  // A path is given from the file's own folder, unless it is on another drive.
  const words = written.map((word) => word.replaceAll('"', ''));
  if (words.some((word) => word.replace(OWN_FOLDER, '').includes('%'))) return undefined;
  const [program, ...args] = words.map((word) => (OWN_FOLDER.test(word) ? beside(word.replace(OWN_FOLDER, '')) : word));
  const paths = Object.fromEntries([...text.matchAll(PNPM_PATHS)].map(([, name, folders]) => [name, folders]));
  return program ? { program, args, paths } : undefined;
}
