import { interpreterOf } from './sources';
import { argumentFor, type Toolchain } from './toolchain';
import type { Fault, Source } from './types';

/** A script may switch on extended patterns as it runs, and Zsh would read the person's own files first. */
const OPTIONS: Record<string, string[]> = { bash: ['-O', 'extglob'], zsh: ['-f'] };
const FAULT = /(\d+): *(.*(?:syntax error|parse error|unexpected EOF|unmatched).*)/i;
/** What follows may be an archive, or a program in another language. */
const HANDS_OVER = /^(exit\b|exec +[^\d\s<>&{]|["']+exec|["']:["'].*\bexec )/;

/** A shell checks one file at a time. */
export async function parseShell(sources: Source[], toolchain: Toolchain): Promise<Fault[]> {
  const faults: Fault[] = [];
  for (const source of sources) {
    const [shell, file] = [interpreterOf(source.text), argumentFor(source)];
    const output = await toolchain.run(shell, [...(OPTIONS[shell] ?? []), '-n', file]);
    const [, line, cause] = FAULT.exec(output.replaceAll(file, '')) ?? [];
    const before = source.text.split('\n').slice(0, Number(line) - 1);
    if (cause && !before.some((each) => HANDS_OVER.test(each))) faults.push({ file, line: Number(line), cause });
  }
  return faults;
}
