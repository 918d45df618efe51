import MarkdownIt from 'markdown-it';
import type { Lines } from '../lines';
import type { Span } from '../splice';
import type { TaskWarning } from '../types';

export type SectionKind = 'tasks' | 'dependencies' | 'criteria' | 'objective' | 'other';

/** One line, with what the Markdown parser says about it. */
export interface Row extends Span {
  line: number;
  /** An `aside` is never structure: a quote, a comment, a rule, front matter, the fence around code. */
  kind: 'blank' | 'prose' | 'heading' | 'code' | 'aside';
  text: string;
  indent: number;
  /** The line without its indent and its list or heading marker. */
  content: string;
  contentStart: number;
  /** Of a heading; otherwise 0. */
  level: number;
  /** What makes it code or an aside, unless that has a warning of its own. */
  within?: 'fence' | 'indent' | 'quote' | 'comment';
  /** Set on the first line of a list item. The items of one list have the same `list`. */
  item?: { list: number; lastLine: number; nested: boolean; number?: string };
  section: SectionKind;
  /** The nearest line above that opens a section. */
  sectionName?: string;
  /** The line names a section, with or without being a heading. */
  opens?: SectionKind;
}

const FRONT_MATTER = /^---[ \t]*\r?\n(?=[\w-]+:)(?:.*\r?\n){1,100}?---[ \t]*(?=\r?\n|$)/;
const LIST_MARKER = /^\s*(?:[-*+]|(\d+)[.)])\s*/;
const HAS_BOX = /^\s*[-*+] \[.\] /m;

// Only the block structure is needed, and leaving out the inline rules saves most of the time.
const parser = new MarkdownIt('commonmark', { maxNesting: 100 }).disable('reference');
parser.core.ruler.enableOnly(['normalize', 'block']);

export function rowsOf({ source, spans }: Lines, warnings: TaskWarning[]): Row[] {
  const rows = spans.map(({ start, end }, at): Row => {
    const text = source.slice(start, end);
    const lead = text.length - text.trimStart().length;
    const content = text.trim();
    return {
      start,
      end,
      line: at + 1,
      kind: content ? 'prose' : 'blank',
      text,
      indent: text.slice(0, lead).replaceAll('\t', '    ').length,
      content,
      contentStart: start + lead,
      level: 0,
      section: 'other',
    };
  });
  const setKind = (from: number, to: number, kind: Row['kind'], within?: Row['within']): void => {
    for (const row of rows.slice(from, to)) if (row.kind !== 'blank') Object.assign(row, { kind, within });
  };
  /** The first line of the open list at each depth. */
  const lists: number[] = [];
  const frontMatter = FRONT_MATTER.exec(source)?.[0] ?? '';
  if (frontMatter) setKind(0, frontMatter.split('\n').length, 'aside');

  for (const token of parser.parse(frontMatter.replace(/[^\n]/g, '') + source.slice(frontMatter.length), {})) {
    if (!token.map) continue;
    const [from, to] = token.map;
    if (token.type.endsWith('_list_open')) lists[token.level + 1] = from + 1;
    const row = rows[from];
    if (!row || (row.kind !== 'prose' && token.type !== 'fence')) continue;
    if (token.type === 'list_item_open' && !row.item) {
      const marker = LIST_MARKER.exec(row.text);
      row.item = { list: lists[token.level] ?? 0, lastLine: to, nested: token.level > 1, number: marker?.[1] };
      skip(row, marker?.[0].length ?? 0);
    } else if (token.type === 'heading_open' && !row.item) {
      const underlined = !token.markup.startsWith('#');
      if (underlined) setKind(to - 1, to, 'aside');
      // A rule right below ordinary lines makes them a heading, which their author never meant.
      if (underlined && (to - from > 2 || /->|→|depends? on|^\[.?\]|^\W*(timeout|status)\W*:/i.test(row.content)))
        continue;
      row.kind = 'heading';
      row.level = Number(token.tag.slice(1));
      skip(row, /^\s*#*\s*/.exec(row.text)?.[0].length ?? 0);
      row.content = row.content.replace(/\s#+$/, '').trimEnd();
    } else if (token.type === 'fence' && row.kind === 'prose') {
      const closed = to - from > 1 && rows[to - 1]?.content.startsWith(token.markup);
      setKind(from, to, 'aside');
      setKind(from + 1, closed ? to - 1 : to, 'code', closed ? 'fence' : undefined);
      if (!closed && HAS_BOX.test(token.content)) {
        warnings.push({
          line: row.line,
          message: 'This code fence is never closed, so the boxes below it are not tasks.',
        });
      }
    } else if (token.type === 'code_block' && !row.item) {
      const isWarned = token.level === 0 && HAS_BOX.test(token.content);
      setKind(from, to, 'code', isWarned ? undefined : 'indent');
      if (isWarned) {
        warnings.push({ line: row.line, message: 'These boxes are indented like code, so they are not tasks.' });
      }
    } else if (token.type === 'blockquote_open') {
      // An unmarked line right below a quote belongs to it in Markdown, but its author sees a line of its own.
      for (const quoted of rows.slice(from, to))
        if (quoted.content.startsWith('>')) setKind(quoted.line - 1, quoted.line, 'aside', 'quote');
    } else if (token.type === 'hr' || (token.type === 'html_block' && /^<(!--|pre|script|style)/i.test(row.content))) {
      const isWarned = row.content.startsWith('<!--') && !token.content.includes('-->') && HAS_BOX.test(token.content);
      setKind(from, to, 'aside', isWarned ? undefined : 'comment');
      if (isWarned) {
        warnings.push({
          line: row.line,
          message: 'This comment is never closed, so the boxes below it are not tasks.',
        });
      }
    }
  }
  return rows;
}

function skip(row: Row, length: number): void {
  row.contentStart = row.start + length;
  row.content = row.text.slice(length).trimEnd();
}
