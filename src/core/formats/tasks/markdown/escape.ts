import { SPACE_REFERENCE } from '../visible';

const SPACE = new RegExp(`^${SPACE_REFERENCE}$`);
const PUNCTUATION = /[!-/:-@[-`{-~]/g;

/** Ways to write a title, from as typed to one in which nothing can be read as an id, a link or a dependency. */
export function titleSpellings(title: string): string[] {
  const entity = (character: string): string => `&#${character.codePointAt(0)};`;
  const escaped = title.replace(PUNCTUATION, '\\$&');
  const spelledOut = title.replace(/^.|[!-/:-@[-`{-~]|(?<=depends|blocked|after|needs|requires|deps) /giu, entity);
  return [title, escaped, spelledOut];
}

/** Undoes Markdown's escapes, which do not apply inside code spans. */
export function unescapeTitle(title: string): string {
  return title.replace(
    /\\([!-/:-@[-`{-~])|&#(\d{1,6});|&#?\w{2,20};|`[^`]*`/g,
    (whole, escaped?: string, code?: string) =>
      escaped ?? (SPACE.test(whole) ? ' ' : code ? String.fromCodePoint(Number(code)) : whole),
  );
}

/** Nothing inside a quote is read as structure, so it can hold any text. */
export function quoted(lines: readonly string[]): string[] {
  return lines.map((line) => (line ? `> ${line}` : '>'));
}

export function unquoted(lines: readonly string[]): readonly string[] {
  return lines.every((line) => line.startsWith('>')) ? lines.map((line) => line.replace(/^> ?/, '')) : lines;
}
