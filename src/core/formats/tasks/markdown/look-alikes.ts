// Lines that look like tasks and are not read as tasks.
import { idKey } from '../ids';
import { statusOfWord } from '../status';
import type { TaskWarning } from '../types';
import type { Block } from './blocks';
import { fieldOf } from './fields';
import type { Row } from './rows';
import { hasBox, isLegend } from './starts';
import { leadingId } from './task-id';

/** Where boxes are often put on purpose. Each gives one warning for the whole file. */
const PLACES = {
  fence: 'This is in a code fence, so it is not a task.',
  indent: 'This is indented like code, so it is not a task.',
  quote: 'This is in a quote, so it is not a task.',
  comment: 'This is in a comment or in HTML, so it is not a task.',
  table: 'This is a row of a table, so it is not a task. Write it as "- [ ] Title".',
  criteria: 'This box is under a heading for criteria or for what is out of scope, so it is not a task.',
  checklist: 'This box has no id of its own such as T001, so it is part of a checklist and not a Spec Kit task.',
  heading: 'This heading is not a task, because the boxes in the file are its tasks.',
  plain: 'This line has no box, so it is not a task. Start it with "- [ ]" to make it one.',
};
/** Slips, of which each gives a warning. */
const SLIPS = {
  box: 'The box on this line was not understood, so it is not a task. Start it with "- [ ]" or "- [x]".',
  empty: 'This box has no title, so it is not a task.',
};
type Cause = keyof typeof PLACES | keyof typeof SLIPS;

const SHOWN_LINES = 8;
const LEAD = /^(?:[>#\s]|<!--|<\w+>|[-*+•–—](?=[\s[])|\d+[.)]\s)*/;
const BOX_IN_ROW = /\|\s*(?:- )?(?:\[[ xX]?\]|[☐☑☒])/;
const ODD_BOX =
  /^[*_~`\\-]{0,3}(?:[[［【({]\s?[ xX✓]?\s?[\]］】)}](?!\()|[☐☑☒□▢⬜🔲]|<input[^>]*checkbox|\[ ?[xX]? (?=[^\]]*$)|[xX]?\] )/u;
const WORD_BOX = /^\[([^[\]]{1,15})\](?![(:[])\s*/;

interface Reading {
  rows: readonly Row[];
  tasks: readonly Block[];
  /** The rows of no task, and of no dependency. */
  free: readonly Row[];
  checklist: ReadonlySet<Block>;
}

export function lookAlikes({ rows, tasks, free, checklist }: Reading): TaskWarning[] {
  const isNewId = newIdTest(tasks);
  const amongTasks = neighboursOf(tasks, rows);
  const found: [Row, Cause | undefined][] = [
    ...Array.from(checklist, ({ row }): [Row, Cause] => [row, 'checklist']),
    ...free.map((row): [Row, Cause | undefined] => [row, causeOf(row, rows, amongTasks.has(row), isNewId)]),
    ...tasks.flatMap((block) => block.body.map((row): [Row, Cause | undefined] => [row, causeWithin(block, row)])),
  ];
  const lines = new Map<Cause, number[]>();
  for (const [{ line }, cause] of found.sort(([a], [b]) => a.line - b.line)) {
    if (cause && !lines.get(cause)?.push(line)) lines.set(cause, [line]);
  }
  return [...lines].flatMap(([cause, all]) => {
    if (cause === 'box' || cause === 'empty') return all.map((line) => ({ line, message: SLIPS[cause] }));
    return { line: all[0] ?? 1, message: PLACES[cause] + likewise(all.slice(1)) };
  });
}

function likewise(lines: readonly number[]): string {
  if (lines.length === 0) return '';
  const more = lines.length > SHOWN_LINES ? ` and ${lines.length - SHOWN_LINES} more` : '';
  return ` The same goes for line${lines.length > 1 ? 's' : ''} ${lines.slice(0, SHOWN_LINES).join(', ')}${more}.`;
}

function wordsOf({ content }: Row): string {
  return content.slice(0, 500).replace(LEAD, '');
}

/** Tells whether a text starts with an id such as the tasks have, which none of them has. */
function newIdTest(tasks: readonly Block[]): (text: string) => boolean {
  const ids = tasks.flatMap(({ leading }) => (leading ? idKey(leading.id) : []));
  const kindOf = (id: string): string => /^\D*/.exec(id)?.[0] ?? '';
  const [known, kinds] = [new Set(ids), new Set(['task-', ...ids.map(kindOf)])];
  return (text) => {
    const leading = leadingId(text.replace(/^[^\p{L}\p{N}*_[(]+/u, ''));
    const id = idKey(leading?.id ?? '');
    return Boolean(leading?.certain && /\d/.test(id) && kindOf(id) && kinds.has(kindOf(id)) && !known.has(id));
  };
}

/** The other items of the lists that hold tasks. */
function neighboursOf(tasks: readonly Block[], rows: readonly Row[]): Set<Row> {
  const starts = new Set(tasks.map(({ row }) => row));
  const lists = new Set(tasks.flatMap(({ row }) => row.item?.list ?? []));
  return new Set(rows.filter((row) => row.item && lists.has(row.item.list) && !starts.has(row)));
}

function isOddBox(words: string, isLikely: boolean): boolean {
  if (ODD_BOX.test(words)) return true;
  const [box, word = ''] = WORD_BOX.exec(words) ?? [];
  if (!box || /\d\d|^(P\d?|US.)$/.test(word)) return false;
  return isLikely || /^(\p{L}|[xX ]+)$/u.test(word) || (/\p{L}/u.test(word) && statusOfWord(word) !== undefined);
}

/** Right below "Exit criteria", and without a task's id, a box is what it is said to be. */
function isCriterion({ sectionName = '' }: Row, words: string): boolean {
  const leading = leadingId(words.replace(/^.*?\]\s*/, ''));
  return /criteri|acceptance|done/i.test(sectionName) && !(leading?.certain && !/^(AC|SC|FR|NFR)/.test(leading.id));
}

function causeOf(
  row: Row,
  rows: readonly Row[],
  isAmongTasks: boolean,
  isNewId: (text: string) => boolean,
): Cause | undefined {
  const words = wordsOf(row);
  const isBox = hasBox(words);
  if (row.kind === 'blank' || isLegend(words) || /legend/i.test(row.sectionName ?? '')) return undefined;
  if (row.kind === 'code' || row.kind === 'aside') {
    const isTask =
      (isBox && /\]\W* \S/.test(words) && words !== row.content) || (/^\W*#/.test(row.content) && isNewId(words));
    return isTask ? row.within : undefined;
  }
  if (words.startsWith('|')) return BOX_IN_ROW.test(words) || isNewId(words.slice(1).trim()) ? 'table' : undefined;
  if (row.section === 'criteria') return isBox && !isCriterion(row, words) ? 'criteria' : undefined;
  if (isBox) return /\]\W*$/.test(words) && words.length < 8 ? 'empty' : 'box';
  if (row.kind === 'heading') {
    const isStory = /^\W*(task|story|us)[-_ ]?#?\d/i.test(words) && leadingId(words)?.certain;
    const groupsBoxes = rows.slice(row.line, row.line + 3).some((below) => hasBox(below.content));
    return (isStory || isNewId(words)) && !groupsBoxes ? 'heading' : undefined;
  }
  if (isOddBox(words, isAmongTasks)) return 'box';
  if (row.section === 'dependencies' || row.opens || fieldOf(row) || /^\[\d{4}-|^_.*_$/.test(words)) return undefined;
  const isListed = isAmongTasks || (row.section === 'tasks' && row.item?.nested === false);
  // With boxes below it, the item only groups them.
  if (rows.slice(row.line, row.item?.lastLine ?? 0).some((below) => hasBox(below.content))) return undefined;
  return (isListed && words) || isNewId(words) ? 'plain' : undefined;
}

/** A task's text reaches the agent, so only a line that seems to be a task of its own is worth a warning. */
function causeWithin({ row: first }: Block, row: Row): Cause | undefined {
  if (first.kind === 'heading' || row.section === 'criteria') return undefined;
  const words = wordsOf(row);
  const hasId = leadingId(words.replace(/^.{0,15}?[\])}☐☑☒]\S*\s*/, ''))?.certain === true;
  if (row.within === 'indent') return hasId && hasBox(words) ? 'indent' : undefined;
  if (row.kind !== 'prose' || hasBox(row.content)) return undefined;
  return (hasId || row.indent <= first.indent) && isOddBox(words, false) ? 'box' : undefined;
}
