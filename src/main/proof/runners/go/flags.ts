export interface GoTest {
  /** Up to the word `test`, with the `-C` that has to come first. */
  head: string[];
  rest: string[];
  /** From `-C`. */
  folder: string;
}

/** Undefined unless the command is `go test`. */
export function parseGoTest(args: string[]): GoTest | undefined {
  const rest = [...args];
  const takeFolder = (): string | undefined => {
    if (!/^--?C(=|$)/.test(rest[0] ?? '')) return undefined;
    return rest.shift()?.split(/=(.*)/)[1] ?? rest.shift();
  };
  const before = takeFolder();
  if (rest.shift() !== 'test') return undefined;
  const folder = before ?? takeFolder() ?? '.';
  return { head: args.slice(0, args.length - rest.length), rest, folder };
}

/** The flags of a command line, over those of GOFLAGS. */
export class GoFlags {
  private readonly words: string[];

  constructor(defaults: string, args: string[]) {
    const end = args.findIndex((arg) => /^--?args$/.test(arg));
    this.words = [...defaults.split(/\s+/), ...(end < 0 ? args : args.slice(0, end))];
  }

  value(name: string): string | undefined {
    const index = this.indexOf(name);
    return index < 0 ? undefined : (this.words[index]?.split(/=(.*)/)[1] ?? this.words[index + 1] ?? '');
  }

  has(...names: string[]): boolean {
    return names.some((name) => this.indexOf(name) >= 0 && !this.words[this.indexOf(name)]?.endsWith('=false'));
  }

  private indexOf(name: string): number {
    return this.words.map((word) => /^--?(?:test\.)?([\w-]+)(=|$)/.exec(word)?.[1]).lastIndexOf(name);
  }
}
