// Finds a test's own lines by its name. That is only to show it, and to tell a renamed test from a lost one.
import type { NamedTest } from './proof';

/** Files' texts, by path. */
export type Texts = ReadonlyMap<string, string>;

const MOST_LINES = 80;
/** The share of pairs of words that a renamed test has in common with what it was. */
const LIKENESS = 0.6;

export function leafOf(name: string): string {
  return name.split(' > ').at(-1) ?? name;
}

export function textOf({ name, file = '' }: NamedTest, texts: Texts): string | undefined {
  const inFile = [...texts].filter(([path]) => path === file);
  // For Go and Rust the runner names a package, not a file.
  const candidates =
    inFile.length && !file.endsWith('.rs') ? inFile : /\.([cm]?[jt]sx?|py)$/.test(file) ? [] : [...texts];
  const leaf = leafOf(name);
  const bare = [leaf, name.split(/ > |\//, 1).join('')].map((each) => each.replace(/\[.*/, '').replace(/.*::/, ''));
  const marks = [
    ...[...'\'"`'].map((quote) => quote + leaf + quote),
    ...bare.flatMap((each) => ['def', 'func', 'fn', 'void'].map((word) => `${word} ${each}(`)),
  ];
  for (const mark of marks) {
    const lines = candidates.find(([, text]) => text.includes(mark))?.[1].split(/\r?\n/);
    if (lines)
      return blockAt(
        lines,
        lines.findIndex((line) => line.includes(mark)),
      );
  }
  return undefined;
}

function blockAt(lines: string[], named: number): string {
  const lineAt = (at: number): string => lines[at] ?? '';
  const depthAt = (at: number): number => lineAt(at).search(/\S/);
  // A formatter may have put the name on a line of its own.
  const first = /^\s*['"`]/.test(lineAt(named)) ? Math.max(0, named - 1) : named;
  let [start, end] = [first, first + 1];
  while (/^\s*(@|#\[)/.test(lineAt(start - 1))) start -= 1;
  const isInside = (at: number): boolean =>
    depthAt(at) < 0 ||
    depthAt(at) > depthAt(first) ||
    (depthAt(at) === depthAt(first) && /^\s*[)}\]]/.test(lineAt(at)));
  while (end < Math.min(lines.length, first + MOST_LINES) && isInside(end)) end += 1;
  return lines.slice(start, end).join('\n').trimEnd();
}

function pairsOf(text: string, name: string): Set<string> {
  const own = leafOf(name).replace(/\[.*/, '').replace(/.*::/, '');
  const words = text.replace(own, '').match(/\w+/g) ?? [];
  return new Set(words.length === 1 ? words : words.slice(1).map((word, at) => `${words[at]} ${word}`));
}

/** Whether two tests say much the same, whatever their names and layout. */
export function areAlike(one: [NamedTest, string], other: [NamedTest, string]): boolean {
  return likeness(pairsOf(one[1], one[0].name), pairsOf(other[1], other[0].name)) >= LIKENESS;
}

function likeness(a: Set<string>, b: Set<string>): number {
  return a.size + b.size ? (2 * [...a].filter((pair) => b.has(pair)).length) / (a.size + b.size) : 1;
}

/** For each file of `added` that is much like one of `gone`, the path that it had. */
export function formerPaths(gone: Texts, added: Texts): Map<string, string> {
  const candidates = [...gone].map(([path, text]) => ({ path, pairs: pairsOf(text, '') }));
  return new Map(
    [...added].flatMap(([path, text]) => {
      const own = pairsOf(text, '');
      const [best] = candidates
        .map((each) => ({ path: each.path, share: likeness(own, each.pairs) }))
        .sort((a, b) => b.share - a.share);
      return best && best.share >= LIKENESS ? [[path, best.path] as const] : [];
    }),
  );
}

/** The numbers and strings in it, but for formats of messages. */
export function valuesIn(text: string): string[] {
  return [...text.matchAll(/(['"`])(.*?)\1|-?\b\d[\d.]*/g)]
    .map(([number, , string]) => string ?? number)
    .filter((value) => !/%[a-z]/.test(value));
}

/** Whether most of what a file said is still said by one of these. */
export function livesOn(text: string, texts: Texts): boolean {
  const [own, others] = [pairsOf(text, ''), pairsOf([...texts.values()].join('\n'), '')];
  return 2 * [...own].filter((pair) => others.has(pair)).length >= own.size;
}

/** The same but for layout. */
export function isSameText(one: string | undefined, other: string | undefined): boolean {
  const bare = (text = ''): string => text.replace(/[\s;,'"`]/g, '');
  return bare(one) === bare(other);
}
