// The scripts of a package.json, and the command that runs one as a check.

import { quoted } from '../../system/quoting';
import { type Folder, tableOf } from '../../workspace/setup/folder';
import { type NodeManager, nodeManager } from '../../workspace/setup/node';
import { callsIn, programOf, splitAssignments, unquoted } from './calls';
import { readJson } from './files';
import { oneShot } from './one-shot';

/** Each starts a program of the project's own packages. Those that could fetch one are told not to. */
const EXEC: Record<NodeManager, string> = {
  npm: 'npx --no-install',
  pnpm: 'pnpm exec',
  yarn: 'yarn run',
  bun: 'bun run',
};
const NOT_A_PACKAGE =
  /^(node|npm|npx|pnpm|yarn|bunx?|deno|cd|rm|cp|mv|mkdir|echo|export|exit|true|env|(ba)?sh|make)$|\//;
const MOST_LEVELS = 5;

export class Scripts {
  readonly manager: NodeManager;
  private readonly texts: Map<string, string>;

  constructor(readonly folder: Folder) {
    const entries = Object.entries(tableOf(readJson(folder, 'package.json'), 'scripts'));
    this.texts = new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
    this.manager = nodeManager(folder);
  }

  textOf(name: string): string | undefined {
    return this.texts.get(name);
  }

  /** `bun test` is Bun's own runner, whatever the script says. */
  byName(name: string): string {
    return name === 'test' && this.manager !== 'bun' ? `${this.manager} test` : `${this.manager} run ${quoted(name)}`;
  }

  /** A line as it would stand in a script, in the form that works outside one. */
  exec(words: string[]): string {
    const [variables, rest] = splitAssignments(words);
    const isPackage = rest[0] !== undefined && !NOT_A_PACKAGE.test(rest[0]);
    return [...variables, ...(isPackage ? [EXEC[this.manager]] : []), ...rest].join(' ');
  }

  /** The scripts that a call runs. */
  calledBy(words: string[]): string[] {
    const [program = '', ...args] = programOf(words).map(unquoted);
    if (/^(npm|pnpm|yarn|bun)$/.test(program)) {
      const [first = '', second = ''] = args.filter((arg) => !/^(-s|--silent|--if-present)$/.test(arg));
      const name = /^run(-script)?$/.test(first) ? second : program === 'bun' && first === 'test' ? '' : first;
      const prefix = /^\/\^([\w:-]+)(\.[*+]\$?)?\/$/.exec(name)?.[1];
      // pnpm takes a pattern too, such as `/^test:/`.
      return [...this.texts.keys()].filter((each) => (prefix ? each.startsWith(prefix) : each === name));
    }
    if (!/^(run-[sp]|npm-run-all2?|concurrently)$/.test(program)) return [];
    return args.flatMap((arg) => {
      const [start = '', end] = arg.replace(/^(npm|pnpm|yarn|bun):/, '').split(/\*+/);
      const fits = (name: string): boolean =>
        end === undefined ? name === start : name.startsWith(start) && name.endsWith(end);
      return [...this.texts.keys()].filter(fits);
    });
  }

  /** Whether running it by name ends by itself and rewrites nothing. */
  isSound(name: string): boolean {
    return this.asCheck(name) === this.byName(name);
  }

  /** Undefined if there is no such script, or no way to run it once. */
  asCheck(name: string, above: string[] = []): string | undefined {
    const text = this.texts.get(name);
    // `npm init` writes a test script that only fails.
    if (!text?.trim() || text.includes('no test specified')) return undefined;
    if (above.includes(name) || above.length > MOST_LEVELS) return this.byName(name);

    const calls = callsIn(text);
    const lines = calls.map(({ words }) => this.lineFor(words, [...above, name]));
    if (lines.includes(undefined)) return undefined;
    const typed = calls.map(({ words }) => this.exec(words));
    const changed = lines.findIndex((line, at) => line !== typed[at]);
    if (changed < 0) return this.byName(name);

    const [line = '', start = ''] = [lines[changed], typed[changed]];
    if (
      changed === calls.length - 1 &&
      line.startsWith(`${start} --`) &&
      !this.calledBy(calls[changed]?.words ?? [])[0]
    )
      return `${this.byName(name)}${this.manager === 'npm' ? ' --' : ''}${line.slice(start.length)}`;
    if (calls.slice(0, -1).some(({ joint }) => joint !== '&&') || /[$()]/.test(text.replace(/"[^"$]*"|'[^']*'/g, '')))
      return undefined;
    const hook = (when: string): string[] => (this.texts.has(when + name) ? [this.byName(when + name)] : []);
    return [...hook('pre'), ...lines, ...hook('post')].join(' && ');
  }

  private lineFor(words: string[], above: string[]): string | undefined {
    const once = oneShot(words, this.folder);
    if (!once) return undefined;
    const called = this.calledBy(once);
    const inner = called.map((name) => this.asCheck(name, above));
    if (called.every((name, at) => inner[at] === this.byName(name))) return this.exec(once);
    return inner.includes(undefined) ? undefined : [...splitAssignments(once)[0], inner.join(' && ')].join(' ');
  }
}
