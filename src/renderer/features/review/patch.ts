// A patch file by file, with the number of each line.
import type { ChangedFile } from '../../../core/api/models';
import type { ReviewedChanges } from '../../../core/api/review';
import { countWords } from '../../../core/run/words';
import { listWords } from '../../ui/words';

export interface PatchLine {
  kind: 'added' | 'removed' | 'same';
  /** In the file after the change or, for a removed line, before it. */
  number: number;
  text: string;
  /** Lines that did not change are left out above it. */
  isAfterGap: boolean;
}

const KINDS = ['added', 'edited', 'moved', 'deleted'] as const;

export interface PatchedFile {
  /** From the repository's root. */
  path: string;
  kind: (typeof KINDS)[number];
  lines: PatchLine[];
  added: number;
  removed: number;
  /** The patch ends before this file does. */
  isCut?: boolean;
  /** By which both of its sides can be read in full. */
  whole?: ChangedFile;
}

const LINE_KINDS: Record<string, PatchLine['kind']> = { '+': 'added', '-': 'removed', ' ': 'same' };
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

export function filesOf({ patch, cut, files }: ReviewedChanges): PatchedFile[] {
  const parsed = `\n${patch}`
    .split(/\ndiff --git /)
    .slice(1)
    .map(parse);
  const last = parsed.at(-1);
  if (last && cut) last.isCut = true;
  if (!files) return parsed;
  const byPath = new Map<string, PatchedFile[]>();
  for (const file of parsed) byPath.set(file.path, [...(byPath.get(file.path) ?? []), file]);
  return files.map((whole) => {
    const { lines = [], isCut } = byPath.get(whole.path)?.shift() ?? { isCut: cut };
    return { path: whole.path, kind: kindOf(whole), lines, added: 0, removed: 0, ...whole.lines, isCut, whole };
  });
}

function kindOf({ before, after, movedFrom }: ChangedFile): PatchedFile['kind'] {
  if (movedFrom) return 'moved';
  if (before && !after) return 'deleted';
  return after && !before ? 'added' : 'edited';
}

function parse(section: string): PatchedFile {
  const [head = '', ...hunks] = section.split('\n@@ ');
  const [names = '', ...facts] = head.split('\n');
  const fact = (name: string): string | undefined => facts.find((each) => each.startsWith(name))?.slice(name.length);
  const movedTo = fact('rename to ');
  const lines = hunks.flatMap(linesOf);
  const count = (kind: PatchLine['kind']): number => lines.filter((line) => line.kind === kind).length;
  return {
    // Unless the file has moved, the first line has its name twice.
    path: movedTo ? unquoted(movedTo) : unquoted(names.slice((names.length + 1) / 2)).slice('b/'.length),
    kind: movedTo ? 'moved' : fact('new file ') ? 'added' : fact('deleted file ') ? 'deleted' : 'edited',
    lines,
    added: count('added'),
    removed: count('removed'),
  };
}

function linesOf(hunk: string, position: number): PatchLine[] {
  const [range = '', ...rows] = hunk.split('\n');
  let [before = 1, after = 1] = /^-(\d+)\S* \+(\d+)/.exec(range)?.slice(1).map(Number) ?? [];
  return rows.flatMap((row, at) => {
    const kind = LINE_KINDS[row.charAt(0)];
    if (!kind) return [];
    const number = kind === 'removed' ? before : after;
    before += Number(kind !== 'added');
    after += Number(kind !== 'removed');
    return { kind, number, text: row.slice(1).replace(/\r$/, ''), isAfterGap: position > 0 && at === 0 };
  });
}

/** Git quotes a name with odd characters as C does. */
function unquoted(name: string): string {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}

/** Such as "1 file added and 2 files edited, with 12 lines added and 3 lines removed." */
export function sizeWords(files: PatchedFile[]): string {
  if (files.length === 0) return 'No file changed.';
  const worded = (count: number, noun: string, verb: string): string[] =>
    count > 0 ? [`${countWords(count, noun)} ${verb}`] : [];
  // A file is listed twice where somebody else changed it in between.
  const once = [...new Map(files.toReversed().map((file) => [file.path, file.kind])).values()];
  const kinds = KINDS.flatMap((kind) => worded(once.filter((each) => each === kind).length, 'file', kind));
  const lines = (['added', 'removed'] as const).flatMap((verb) =>
    worded(
      files.reduce((sum, file) => sum + file[verb], 0),
      'line',
      verb,
    ),
  );
  return `${listWords(kinds)}${lines.length > 0 ? `, with ${listWords(lines)}` : ''}.`;
}
