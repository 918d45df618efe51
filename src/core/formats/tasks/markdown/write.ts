import type { Entry, Spellings } from '../document';
import { Lines } from '../lines';
import { insert, replace, type Span, type Splice } from '../splice';
import { markOf, wordOf } from '../status';
import type { ListedStatus } from '../types';
import type { Block } from './blocks';
import type { MarkdownEntry } from './entry';
import { quoted, titleSpellings } from './escape';
import type { MarkdownFile } from './read';
import { type Row, rowsOf } from './rows';

/** The indent of a line that belongs to the task. */
export function marginOf({ row }: Block): string {
  if (row.kind === 'heading') return '';
  const lead = row.text.slice(0, row.contentStart - row.start).replace(/\S/g, ' ');
  return row.item ? lead : `${lead}  `;
}

/** The end of the title, which an underline belongs to. */
export function belowHead({ rows }: MarkdownFile, { row, headEnd }: Block): number {
  const underlined = row.kind === 'heading' && !row.text.trimStart().startsWith('#');
  return ((underlined && rows[row.line]) || headEnd).end;
}

export function mark(file: MarkdownFile, { block, statusValue }: MarkdownEntry, status: ListedStatus): Splice[] {
  const splices = block.box ? [replace(block.box, file.isKiro && status === 'running' ? '-' : markOf(status))] : [];
  if (statusValue) {
    const { source } = file.lines;
    const space = /\s/.test(source.charAt(statusValue.start - 1)) ? '' : ' ';
    splices.push(replace(statusValue, space + wordOf(status)));
  }
  if (splices.length > 0) return splices;
  if (block.row.kind !== 'heading') return [insert(block.headStart, `[${markOf(status)}] `)];
  return [insert(belowHead(file, block), file.lines.below([`**Status:** ${wordOf(status)}`]))];
}

/** The task that a new one is put after, and modelled on: the last that is not filed under "Done". */
function modelOf({ entries, rows }: MarkdownFile): MarkdownEntry | undefined {
  const tops = entries.filter((entry) => !entry.parent);
  const done = rows.find((row) => row.kind === 'heading' && /^\W*(done|completed?)\W*$/i.test(row.content));
  const above = tops.findLast(({ line }) => line < (done?.line ?? 0));
  return above && tops.every(({ line, status }) => line <= above.line || status === 'done') ? above : tops.at(-1);
}

/** A task's last row, with sub-tasks that are not indented. */
function lastRowOf({ entries }: MarkdownFile, task: MarkdownEntry): Row {
  const family = new Set<Entry>([task]);
  let { last } = task.block;
  for (const entry of entries) {
    if (!entry.parent || !family.has(entry.parent)) continue;
    family.add(entry);
    if (entry.block.last.line > last.line) last = entry.block.last;
  }
  return last;
}

export function follower(file: MarkdownFile): MarkdownEntry | undefined {
  const model = modelOf(file);
  const end = model ? lastRowOf(file, model).line : 0;
  return file.entries.find(({ line }) => line > end);
}

export function add(file: MarkdownFile, id: string | undefined, title: string): Spellings {
  const { lines, entries, rows } = file;
  const model = modelOf(file);
  if (!model) {
    const section = rows.findLast((row) => row.opens === 'tasks');
    const end = lines.source.trimEnd().length;
    return titleSpellings(title).map((spelled) => {
      const task = `- [ ] ${id}: ${spelled}`;
      if (section) return [insert(section.end, lines.below(['', task]))];
      const added = lines.below(['', '## Tasks', '', task, '']);
      return [replace({ start: end, end: lines.source.length }, end === 0 ? added.trimStart() : added)];
    });
  }
  const { row } = model.block;
  const last = lastRowOf(file, model);
  const gap =
    row.kind === 'heading' ||
    (entries.length > 1 && rows[row.line - 2]?.kind === 'blank' && entries.at(-2)?.block.last.line === row.line - 2)
      ? ['']
      : [];
  return titleSpellings(title).flatMap((spelled) =>
    leadsLike(file, model, id).map((lead) => [insert(last.end, lines.below([...gap, lead + spelled]))]),
  );
}

/** What goes before a new title: first as the model has it, then in the plainest form. */
function leadsLike({ lines }: MarkdownFile, { block, head }: MarkdownEntry, id: string | undefined): string[] {
  const { row, box, leading, headStart } = block;
  const slice = (start: number, end: number): string => lines.source.slice(start, end);
  const marker = box ? `${slice(row.start, box.start)} ] ` : slice(row.start, headStart);
  let lead = marker.replace(/\d+/, (number) => String(Number(number) + 1));
  if (row.kind === 'heading' && !lead.includes('#')) lead = `${'#'.repeat(row.level)} ${lead}`;
  if (!box && row.kind !== 'heading') lead += '[ ] ';
  if (id === undefined) return [lead];
  const plain = `${lead}${id}: `;
  if (!head.idSpan || !leading || leading.openBold) return [plain];
  return [
    `${lead}${slice(headStart, head.idSpan.start)}${id}${slice(head.idSpan.end, headStart + leading.length).trimEnd()} `,
    plain,
  ];
}

export function setTitle({ head }: MarkdownEntry, title: string): Spellings {
  const lead = head.title ? '' : ' ';
  return titleSpellings(title).map((spelled) => [replace(head.titleSpan, lead + [spelled, ...head.within].join(' '))]);
}

export function setText(file: MarkdownFile, { block, textRows }: MarkdownEntry, text: string): Spellings {
  const { lines } = file;
  const removals = textRows.map((row) => replace(lines.whole(row), ''));
  if (!text) return [removals];
  const [first] = textRows;
  const lastField = block.body.findLast((row) => row.kind !== 'blank');
  const at = first ? lines.whole(first).start : (lastField?.end ?? belowHead(file, block));
  const typed = text.split('\n');
  const gap = block.row.kind === 'heading' && !first ? [''] : [];
  // A fence or comment left open would read back now, and swallow the next task that is added.
  const leavesOpen = rowsOf(new Lines(`${text}\n\nend`), []).at(-1)?.kind !== 'prose';
  const ways = [
    ...(leavesOpen
      ? []
      : [
          [...gap, ...typed],
          ['', ...typed],
        ]),
    [...gap, ...quoted(typed)],
  ];
  return ways.map((way) => [insert(at, lines.below(way.map((line) => line && marginOf(block) + line))), ...removals]);
}

export function remove({ lines, rows }: MarkdownFile, entries: readonly MarkdownEntry[]): Splice[] {
  const spanOf = ({ row, last }: Block): Span => {
    const [above, below] = [rows[row.line - 2], rows[last.line]];
    const betweenGaps = above?.kind === 'blank' && below?.kind === 'blank';
    return lines.whole({ start: betweenGaps ? above.start : row.start, end: last.end });
  };
  return entries
    .flatMap(({ block, details }) => (details ? [block, details] : [block]))
    .map((block) => replace(spanOf(block), ''));
}
