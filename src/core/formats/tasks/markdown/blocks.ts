import { readRelations } from './dependency-line';
import { fieldOf } from './fields';
import type { Row } from './rows';
import type { Start } from './starts';

/** A task's rows. */
export interface Block extends Start {
  /** The row on which the title ends. */
  headEnd: Row;
  /** The rows below the title, without those of sub-tasks. */
  body: Row[];
  /** The last row that is not blank, those of sub-tasks included. */
  last: Row;
  parent?: Block;
}

/** From this length on, a line without a full stop was probably wrapped. */
const WRAP_COLUMN = 72;

/** Gives each row to its task. `free` holds the rows of none. */
export function blocksOf(rows: readonly Row[], starts: ReadonlyMap<Row, Start>): { blocks: Block[]; free: Row[] } {
  const blocks: Block[] = [];
  const free: Row[] = [];
  const open: Block[] = [];
  for (const row of rows) {
    const start = starts.get(row);
    for (let top = open.at(-1); top && !holds(top, row, start); top = open.at(-1)) open.pop();
    const owner = open.at(-1);
    // A nested box without an id is a step of its task.
    if (start && (!owner || start.leading?.certain)) {
      const block: Block = Object.assign(start, { headEnd: row, body: [], last: row, parent: owner });
      blocks.push(block);
      open.push(block);
    } else if (!owner) free.push(row);
    else if (!start && continuesTitle(owner, row)) owner.headEnd = row;
    else owner.body.push(row);
    if (row.kind !== 'blank' && !isRule(row)) for (const block of open) block.last = row;
  }
  for (const block of blocks) block.body = block.body.filter((row) => row.line <= block.last.line);
  return { blocks, free };
}

function isRule({ kind, content }: Row): boolean {
  return kind === 'aside' && /^([-*_] ?){3,}$/.test(content);
}

function holds({ row: first, last }: Block, row: Row, start: Start | undefined): boolean {
  if (first.kind === 'heading') return row.kind !== 'heading' || row.level > first.level;
  if (row.kind === 'blank') return true;
  const inTask = row.line <= (first.item?.lastLine ?? 0);
  if (row.indent > first.indent) return inTask || (!start && row.kind !== 'heading');
  // Markdown counts any line right below an item as part of it, even one that starts the next section.
  if (start || row.item || row.kind !== 'prose' || row.line !== last.line + 1 || row.opens) return false;
  const field = fieldOf(row);
  return (inTask || field !== undefined) && !row.content.startsWith('<') && !readRelations(field?.value ?? row.content);
}

function continuesTitle({ row: first, headEnd }: Block, row: Row): boolean {
  if (first.kind === 'heading' || row.line !== headEnd.line + 1) return false;
  if (row.kind !== 'prose' || row.item || row.opens || fieldOf(row)) return false;
  if (/^[\w* ]{1,30}:(\*|\s|$)/.test(row.content) || /([.:!?]|\.md[`)])$/.test(headEnd.content)) return false;
  return /^([\p{Ll}`(→]|->)/u.test(row.content) || headEnd.text.length >= WRAP_COLUMN;
}
