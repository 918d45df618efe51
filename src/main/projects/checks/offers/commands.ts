// From a step's script to commands that can stand alone.
import type { Folder } from '../../../workspace/setup/folder';
import { type Call, callsIn, programOf, splitAssignments, unquoted } from '../calls';
import { PythonEnvironment } from '../python/environment';
import { PYTHON_TOOL } from './judges';
import type { Step } from './types';

export interface PlacedCall {
  words: string[];
  folder: Folder;
}

const CONTROL = /^(if|for|while|until|case|function|pushd|\{)$|^<</;
const GOFMT = /\bgofmt (-s )?-[ld] (-s )?\.(?![\w/])/;

/** A call in a pipe, before `||` or with a variable means something else once it is taken out of its script. */
export function standaloneCalls({ script, folder, variables }: Step): PlacedCall[] {
  // It lists the files that it would change, and succeeds either way.
  const gofmt = GOFMT.exec(script);
  const format = gofmt
    ? [{ words: ['test', '-z', `"$(gofmt ${gofmt[0].includes('-s') ? '-s ' : ''}-l .)"`], folder }]
    : [];
  const calls = callsIn(script);
  if (calls.some(({ words }) => words.some((word, at) => CONTROL.test(word) && (at === 0 || word.startsWith('<')))))
    return format;
  const isAlone = ({ joint }: Call): boolean => !/^(\|\|?|&)$/.test(joint);
  const standalone = placedCalls(calls, folder).filter(
    ({ words }, at) =>
      calls.slice(Math.max(at - 1, 0), at + 1).every(isAlone) &&
      !/[$`<>()]/.test(words.join(' ').replace(/'[^']*'/g, '')),
  );
  return [...format, ...standalone.map((call) => ({ ...call, words: [...variables, ...call.words] }))];
}

/** Each call with the folder that `cd` has led to, in a subshell or not. */
export function placedCalls(calls: Call[], start: Folder): PlacedCall[] {
  let folder = start;
  let outer: Folder | undefined;
  return calls.map(({ words }) => {
    const [first, way = '.'] = words;
    if (first === '(cd') outer = folder;
    if (first === 'cd' || first === '(cd') folder = folder.child(unquoted(way));
    const last = words.at(-1) ?? '';
    if (!outer || !last.endsWith(')')) return { words, folder };
    const placed = { words: words.with(-1, last.slice(0, -1)), folder };
    [folder, outer] = [outer, undefined];
    return placed;
  });
}

/** CI installs Python's tools for the whole machine. Here they are in the project's environment. */
export function inEnvironment({ words, folder }: PlacedCall): string[] {
  const [variables, [first = '']] = splitAssignments(words);
  const [program = '', ...args] = programOf(words);
  const isScript = /^(\.\/)?manage\.py$/.test(program);
  const isBare = first === program || /^(python[\d.]*|coverage)$/.test(first);
  if (!isBare || !(isScript || PYTHON_TOOL.test(program) || program === 'pre-commit')) return words;
  const env = new PythonEnvironment(folder);
  if (!isScript && program !== 'unittest' && !env.has(program)) return [...variables, program, ...args];
  return [...variables, env.python(program), ...(isScript ? [program] : ['-m', program.replace('-', '_')]), ...args];
}
