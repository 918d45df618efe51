// Tests that lie in a source file: Rust's test items, Vitest's block, and the examples in Rust's and Python's documentation.

export interface Piece {
  /** Tells which piece of another version of the file it answers to. */
  key: string;
  start: number;
  text: string;
}

const RUST_ITEM =
  /^[ \t]*((?:(?:#\[.*?\]|\/\/\/.*\n)\s*)+)(?:pub(?:\([\w: ]+\))? )?(?:async |unsafe |const (?=fn))*(mod|fn|struct|enum|trait|impl|macro_rules!|use|const|static|type|extern)\W*(\w+)/gm;
const FOR_TESTS = /^\s*#\[(cfg\((all\()?test\b|(\w+::)*(rs)?test\b)/m;
const RUST_TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|\bb?r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.[^']*|[^'\\])'|[{}()[\];]/g;
const RUST_DOCS = /(?:^[ \t]*\/\/[/!].*\r?\n)+(?=(?:[ \t]*#\[.*\r?\n)*(.*))/gm;
const VITEST_BLOCK = /^if \(import\.meta\.vitest\) \{[\s\S]*?^\}/gm;
const PYTHON_TEXT = /\b(?:def|class) (\w+)|#.*|[ru]?("""|''')[\s\S]*?\2/g;
const EXAMPLE = /```[\s\S]*?```|>>> .*(?:\r?\n[ \t]*(?!"""|''')\S.*)*/g;

export function holdsTestsInline(path: string, text: string): boolean {
  return text.includes(path.endsWith('.py') ? '>>> ' : 'import.meta.vitest');
}

/** Code that is there only for tests. */
export function testBlocks(path: string, text: string): Piece[] {
  if (path.endsWith('.rs')) return numbered(rustItems(text));
  return numbered([...text.matchAll(VITEST_BLOCK)].map((match) => ({ key: '', start: match.index, text: match[0] })));
}

/** Each item's documentation, with or without examples. */
export function documentation(path: string, text: string): Piece[] {
  if (path.endsWith('.py')) return numbered(docstrings(text));
  const found = path.endsWith('.rs') ? [...text.matchAll(RUST_DOCS)] : [];
  return numbered(
    found.map(({ 0: docs, 1: item = '', index }) => ({
      key: /^\s*\/\/!/.test(docs) ? '' : (/(\w+)\s*([(<{:;=]|$)/.exec(item.replace(/pub\(.*?\)/, ''))?.[1] ?? item),
      start: index,
      text: docs,
    })),
  );
}

export function examplesIn({ text }: Piece): string[] {
  return (text.match(EXAMPLE) ?? []).map((example) => example.replace(/^\s+/gm, ''));
}

function numbered(pieces: Piece[]): Piece[] {
  const counts = new Map<string, number>();
  return pieces.map((piece) => {
    counts.set(piece.key, (counts.get(piece.key) ?? 0) + 1);
    return { ...piece, key: `${piece.key} ${counts.get(piece.key)}` };
  });
}

function rustItems(text: string): Piece[] {
  const pieces: Piece[] = [];
  let end = 0;
  for (const { 1: attributes = '', 2: kind = '', 3: name, index: start } of text.matchAll(RUST_ITEM)) {
    if (start < end || !FOR_TESTS.test(attributes)) continue;
    end = endOfItem(text, start, kind);
    pieces.push({ key: `${kind} ${name}`, start, text: text.slice(start, end) });
  }
  return pieces;
}

function endOfItem(text: string, from: number, kind: string): number {
  const endsInBrace = !/^(use|const|static|type)$/.test(kind);
  let depth = 0;
  for (const { 0: token, index } of text.slice(from).matchAll(RUST_TOKEN)) {
    if (/^[{([]$/.test(token)) depth += 1;
    if (/^[})\]]$/.test(token)) depth -= 1;
    if (depth === 0 && (token === ';' || (token === '}' && endsInBrace))) return from + index + 1;
  }
  return text.length;
}

function docstrings(text: string): Piece[] {
  const pieces: Piece[] = [];
  // Only the first text after a definition, or in the module, can be its docstring.
  let owner: string | undefined = '';
  for (const { 0: found, 1: name, 2: quotes, index } of text.matchAll(PYTHON_TEXT)) {
    if (quotes && owner !== undefined) pieces.push({ key: owner, start: index, text: found });
    if (quotes || name) owner = name;
  }
  return pieces;
}
