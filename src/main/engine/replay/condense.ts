// Output that only scrolls needs no emulator: its last lines and its colours say all that there is to say.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: it matches a terminal's escape sequences
import { KEPT_LINES } from '../../../core/api/replay';

/** Any escape sequence but colours, those that keep to their line, the cursor's visibility, titles and links. */
const PAINTING = /\x1b(?!\[[\d;:]*[mKG]|\[\?25[hl]|[\]\\])/;
const LASTING = /\x1b\[(?:[\d;:]*m|\?25[hl])/g;
const UNFINISHED = /(?:\x1b(?:\[[0-?]*[ -/]*|[\]P_^X][^\x07\x1b]*\x1b?|[ -/]*)|[\ud800-\udbff])$/;
const LONGEST_SEQUENCE = 4096;
const LINE_END = '\r\n';

/** Parts the text before an escape sequence or a character that its end cuts in two. */
export function splitUnfinished(text: string): [whole: string, rest: string] {
  const rest = UNFINISHED.exec(text.slice(-LONGEST_SEQUENCE))?.[0] ?? '';
  return [text.slice(0, text.length - rest.length), rest];
}

export function paints(text: string): boolean {
  return PAINTING.test(splitUnfinished(text)[0]);
}

/** Leaves out lines that would scroll away. The first ones stay, because they take the cursor to the bottom. */
export function condense(text: string, rows: number, kept: number = KEPT_LINES): string {
  let [from, to] = [0, text.length];
  for (let line = 0; line <= rows && from >= 0; line++) from = text.indexOf(LINE_END, from + 1);
  for (let line = 0; line <= rows + kept && to > 0; line++) to = text.lastIndexOf(LINE_END, to - 1);
  if (from < 0 || to <= from || paints(text)) return text;
  return text.slice(0, from) + lastingIn(text.slice(from, to)) + text.slice(to);
}

/** Each of these sequences only sets something, so the last of its kind is enough. */
function lastingIn(text: string): string {
  const reset = Math.max(0, text.lastIndexOf('\x1b[0m'));
  const visibility = text.lastIndexOf('\x1b[?25', reset);
  const sequences = new Set(text.slice(reset).match(LASTING)?.reverse());
  return (
    (visibility < 0 ? '' : text.slice(visibility, visibility + '\x1b[?25h'.length)) + [...sequences].reverse().join('')
  );
}
