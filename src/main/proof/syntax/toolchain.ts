import { join } from 'node:path';
import { jsonIn } from '../../../core/formats/text';
import type { Environment } from '../../system/environment';
import { appRoot } from '../../system/paths';
import type { outputOf } from '../../system/program';
import { tableOf } from '../../workspace/setup/folder';
import type { Fault, Source } from './types';

export const SCRIPTS: string = join(appRoot, 'resources', 'syntax');

/** Windows allows a command line of 32,767 characters. */
const MOST_CHARACTERS = 24_000;
/** As a shell says it, where one has started the program. */
const NOT_FOUND = 127;
const MOST_OUTPUT_BYTES = 32 * 2 ** 20;
/** Each could have a parser load the project's code, or write. */
const DROPPED = /^(NODE_(OPTIONS|PATH|V8_COVERAGE|COMPILE_CACHE)|BASH_ENV|ENV)$/;
/** No toolchain is downloaded for this, and messages are in the form that we read. */
const SETTINGS: Environment = { RUSTUP_AUTO_INSTALL: '0', GOPROXY: 'off', LANGUAGE: 'en', NO_COLOR: '1' };

/** Starts the project's programs, within one time limit for them all. */
export class Toolchain {
  readonly env: Environment;
  private readonly deadline: number;

  constructor(
    readonly root: string,
    env: Environment,
    limitMs: number,
    private readonly start: typeof outputOf,
  ) {
    this.env = { ...Object.fromEntries(Object.entries(env).filter(([name]) => !DROPPED.test(name))), ...SETTINGS };
    this.deadline = Date.now() + limitMs;
  }

  /** What it printed, with its errors if it failed. Nothing if it is missing or out of time. */
  async run(program: string, args: string[], cwd: string = this.root): Promise<string> {
    const timeout = this.deadline - Date.now();
    if (timeout <= 0) return '';
    const options = { cwd, timeout, killSignal: 'SIGKILL', maxBuffer: MOST_OUTPUT_BYTES } as const;
    try {
      return await this.start({ program, args, env: this.env }, options);
    } catch (error) {
      const { code, stdout, stderr } = tableOf(error);
      return typeof code === 'number' && code !== NOT_FOUND ? `${stdout}\n${stderr}` : '';
    }
  }

  /** As few times as the length of a command line allows. */
  async runOn(program: string, args: string[], files: string[]): Promise<string> {
    const batches: string[][] = [];
    let length = Infinity;
    for (const file of files) {
      length += file.length + 3;
      if (length > MOST_CHARACTERS) {
        batches.push([]);
        length = file.length;
      }
      batches.at(-1)?.push(file);
    }
    let output = '';
    for (const batch of batches) output += `${await this.run(program, [...args, ...batch])}\n`;
    return output;
  }
}

/** No program takes a name in this form for an option. */
export function argumentFor({ path }: Source): string {
  return `./${path}`;
}

/** From our own scripts, which print one as a line of JSON. */
export function printedFaults(output: string): Fault[] {
  return output.split('\n').flatMap((text) => {
    const { file, line, cause } = tableOf(jsonIn(text));
    return typeof file === 'string' ? { file, line: Number(line), cause: String(cause) } : [];
  });
}

/** `pattern` has the groups `file`, `line` and `cause`. */
export function matchedFaults(output: string, pattern: RegExp): Fault[] {
  return [...output.matchAll(pattern)].map(({ groups: { file = '', line, cause = '' } = {} }) => ({
    file,
    line: Number(line),
    cause,
  }));
}

export function groupsOf(sources: Source[], keyOf: (source: Source) => string): Map<string, Source[]> {
  const groups = new Map<string, Source[]>();
  for (const source of sources) {
    const key = keyOf(source);
    if (!groups.get(key)?.push(source)) groups.set(key, [source]);
  }
  return groups;
}
