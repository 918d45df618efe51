// A table of tasks, as Jira exports it or a spreadsheet saves it.
import { LIMITS } from '../../../limits';
import { Problem } from '../../../problem';
import type { Entry, TaskDocument } from '../document';
import { idKey } from '../ids';
import { limitTasks } from '../limits';
import { Lines } from '../lines';
import { priorityOf } from '../priority';
import { NOTHING } from '../references';
import { statusOfWord } from '../status';
import type { ListedStatus, TaskWarning } from '../types';
import { noTitle, quote, readStatus, readTimeout } from '../warnings';
import { type Columns, type Field, findColumns } from './columns';
import { type CsvRow, readCsv } from './csv';
import { Links } from './links';
import { sheetMarks } from './sheet-marks';

interface SheetEntry extends Entry {
  row: CsvRow;
}

const HEADER_ROWS = 20;

export function openSheet(source: string): TaskDocument<SheetEntry> {
  const { rows, delimiter } = readCsv(new Lines(source), LIMITS.tasks + HEADER_ROWS + 1);
  const warnings: TaskWarning[] = [];
  const columns = findColumns(rows.slice(0, HEADER_ROWS));
  if (!columns) {
    const names = quote(rows[0]?.cells.map(({ text }) => text).join(', ') ?? '');
    const message = `No column has such a name in ${names}. Rename the column of titles, or export with English column names.`;
    if (rows[0]) warnings.push({ line: rows[0].line, message });
    return { entries: [], statements: [], warnings, keptIn: 'a spreadsheet', mark: () => [] };
  }
  const { header } = columns;
  const body = rows.slice(rows.indexOf(header) + 1);
  limitTasks(body, ({ line }) => line);
  // Exports that were joined repeat their header.
  const entries = body
    .filter(({ cells }) => cells.some(({ text }, at) => text !== header.cells[at]?.text))
    .flatMap((row) => readRow(row, columns, delimiter, warnings) ?? []);
  return {
    entries,
    statements: linksOf(entries, columns, warnings).statements,
    warnings,
    keptIn: 'Jira or a spreadsheet',
    ...sheetMarks(body, columns, delimiter),
  };
}

function textsAt({ cells }: CsvRow, places: readonly number[]): string[] {
  return places.filter((at) => cells[at]?.text).map((at) => cells[at]?.text ?? '');
}

function readRow(row: CsvRow, columns: Columns, delimiter: string, warnings: TaskWarning[]): SheetEntry | undefined {
  const { line, cells } = row;
  const names = columns.header.cells;
  if (cells.slice(names.length).some(({ text }) => text)) {
    throw new Problem(
      `Line ${line}: this row has ${cells.length} cells, but ${names.length} columns have a name. Put quotes around a cell that holds ${JSON.stringify(delimiter)}.`,
    );
  }
  const cell = (field: Field): string => textsAt(row, columns[field].slice(0, 1)).join('');
  const [id, title] = [cell('id') || undefined, cell('title').replace(/\s+/g, ' ')];
  if (!title) warnings.push(noTitle(id, line));
  // A lone cell is a note or a total below the table.
  if (!title && (!id || /\s|^total/i.test(id))) return undefined;
  return {
    row,
    line,
    id,
    title: title || (id ?? ''),
    text: cell('text'),
    extra: cells
      .flatMap(({ text }, at) => (text && columns.others.has(at) ? `${names[at]?.text}: ${text}` : []))
      .join('\n'),
    status: statusOf(cell, columns, line, warnings),
    priority: priorityOf(cell('priority')),
    file: cell('file') || undefined,
    timeoutMs: cell('timeout') ? readTimeout(cell('timeout'), line, warnings) : undefined,
  };
}

function statusOf(
  cell: (field: Field) => string,
  columns: Columns,
  line: number,
  warnings: TaskWarning[],
): ListedStatus {
  if (columns.status.length === 0 && columns.flag.length > 0) {
    // It may hold the day on which the task was finished.
    return /\d[-/.]\d|^1$/.test(cell('flag')) ? 'done' : readStatus(cell('flag'), line, warnings);
  }
  // Each team names its own statuses in Jira, which files every one under To Do, In Progress or Done.
  const isOwnName = cell('category') && (!cell('status') || !statusOfWord(cell('status')));
  return readStatus(cell(isOwnName ? 'category' : 'status'), line, warnings);
}

function linksOf(entries: readonly SheetEntry[], columns: Columns, warnings: TaskWarning[]): Links {
  const byName = new Map<string, SheetEntry | undefined>();
  for (const entry of entries) {
    const title = idKey(entry.title);
    byName.set(title, byName.has(title) ? undefined : entry);
  }
  for (const entry of entries) for (const number of textsAt(entry.row, columns.number)) byName.set(number, entry);
  for (const entry of entries.toReversed()) if (entry.id) byName.set(idKey(entry.id), entry);
  const find = (name: string): SheetEntry | undefined =>
    byName.get(idKey(name)) ??
    byName.get(`${name}.0`) ??
    byName.get(idKey(name.replace(/^(task ?|#)|(?<=\d)\.0$/gi, '')));
  /** A title may hold a comma or a space, so a name is split only if it names nothing as it stands. */
  const split = (text: string, [separator, ...finer]: RegExp[]): string[] => {
    if (find(text) || !separator) return [text];
    const parts = text.split(separator).flatMap((part) => (part.trim() ? split(part.trim(), finer) : []));
    return finer.length > 0 || parts.every((part) => find(part) || /\d/.test(part)) ? parts : [text];
  };
  const named = ({ row }: SheetEntry, places: readonly number[]): string[] =>
    textsAt(row, places)
      .filter((text) => !NOTHING.test(text))
      .flatMap((text) => split(text, [/[;|\n]/, /,/, / and | ?[&+] ?/i, /\s/]));

  const links = new Links(find, warnings);
  for (const entry of entries) {
    const needs = named(entry, columns.needs);
    if (needs.length > 0) links.need(entry, needs);
    links.block(entry, named(entry, columns.blocks));
  }
  for (const entry of entries) for (const name of textsAt(entry.row, columns.parent)) links.nest(entry, name);
  return links;
}
