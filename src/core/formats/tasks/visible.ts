import { applySplices, type Splice } from './splice';

/** A file as a person sees it. Changes are made in its terms, and leave what is not seen where it was. */
export interface Visible {
  text: string;
  /** The whole file after these changes to `text`. */
  spliced(splices: readonly Splice[]): string;
}

/** A terminal's colours, cursor movements and link marks. */
const CODE = String.raw`\x1b(?:\[[\d;:?]{0,60}[A-Za-z]|\(B|\]8;[^\x07\x1b\r\n]{0,2000}(?:\x07|\x1b\\))`;
const NO_WIDTH = String.raw`[\uFEFF\u200B\u200E\u200F\u2060]`;
export const SPACE_REFERENCE =
  '&(?:nbsp|NonBreakingSpace|ensp|emsp|thinsp|#0*(?:160|8239|32)|#[xX]0*(?:[aA]0|202[fF]|20));';
/** Nothing but an indent, a bullet and a box comes before it on its line. Further on, it may be the subject of the task. */
const IN_LEAD = String.raw`(?<=^(?:[ \t\xa0*+•\d.)[\]\\xX~!#-]|${NO_WIDTH}|${SPACE_REFERENCE}|${CODE}){1,40})`;

const CODES = new RegExp(CODE, 'g');
const UNSEEN = new RegExp(`${CODE}|^${NO_WIDTH}`, 'gm');
const UNSEEN_IN_MARKDOWN = new RegExp(`${CODE}|(?:${NO_WIDTH}|(?<space>${SPACE_REFERENCE}))${IN_LEAD}`, 'gm');

export function withoutColours(text: string): string {
  return text.replace(CODES, '');
}

export function visibleIn(source: string, isMarkdown: boolean): Visible {
  /** From `at` on, the file is ahead of the text by `ahead`. A reference leaves a space, which ends at `at`. */
  const gaps: { at: number; ahead: number; isSpace: boolean }[] = [];
  let text = '';
  let done = 0;
  for (const match of source.matchAll(isMarkdown ? UNSEEN_IN_MARKDOWN : UNSEEN)) {
    const isSpace = match.groups?.space !== undefined;
    text += source.slice(done, match.index) + (isSpace ? ' ' : '');
    done = match.index + match[0].length;
    gaps.push({ at: text.length, ahead: done - text.length, isSpace });
  }
  text += source.slice(done);

  const inFile = (offset: number, isEnd: boolean): number => {
    let [low, high] = [0, gaps.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const { at = 0, isSpace } = gaps[middle] ?? {};
      if (at < offset || (at === offset && (isSpace || !isEnd))) low = middle + 1;
      else high = middle;
    }
    return offset + (gaps[low - 1]?.ahead ?? 0);
  };
  const moved = ({ start, end, text }: Splice): Splice => ({
    start: inFile(start, false),
    end: inFile(end, end > start),
    text,
  });
  return { text, spliced: (splices) => applySplices(source, splices.map(moved)) };
}
