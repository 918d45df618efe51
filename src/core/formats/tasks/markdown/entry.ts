import type { Entry, Statement } from '../document';
import type { Lines } from '../lines';
import type { Span } from '../splice';
import { statusOfMark, statusOfWord } from '../status';
import type { TaskWarning } from '../types';
import { noTitle, readStatus, readTimeout, unknownStatus, unreadDependency } from '../warnings';
import type { Block } from './blocks';
import { looksLikeId, readNames, readRelations } from './dependency-line';
import { unquoted } from './escape';
import { type Field, fieldOf } from './fields';
import { type Head, readHead } from './head';
import type { Row } from './rows';
import { type DependencyLine, dependencyLine, type OwnNeeds, ownNeeds } from './statements';

export interface MarkdownEntry extends Entry {
  block: Block;
  head: Head;
  textRows: Row[];
  statusValue?: Span;
  needsField?: OwnNeeds;
  inlineNeeds?: OwnNeeds;
  /** A section elsewhere that tells more about the task. */
  details?: Block;
}

/** What reading a file collects. */
export interface Findings {
  lines: Lines;
  statements: Statement[];
  dependencyLines: DependencyLine[];
  warnings: TaskWarning[];
}

export function addDependencyLine(found: Findings, row: Row, start: number, tentative: boolean): boolean {
  const relations = readRelations(found.lines.source.slice(start, row.end));
  if (!relations) return false;
  const statement = dependencyLine(found.lines, row, start, relations, tentative);
  found.statements.push(statement);
  if (!tentative) found.dependencyLines.push(statement);
  return true;
}

/** `looseIds` accepts a bare leading number as the id. */
export function readEntry(block: Block, looseIds: boolean, found: Findings): MarkdownEntry {
  const { row, box, headStart, headEnd, leading } = block;
  const { line } = row;
  const headText = found.lines.source.slice(headStart, headEnd.contentStart + headEnd.content.length);
  const head = readHead(headText, headStart, looseIds || leading?.certain ? leading : undefined);
  const status = statusOfMark(box?.mark ?? '');
  if (!status) found.warnings.push(unknownStatus(`[${box?.mark}]`, line));
  if (head.id && !head.file && /^(\[US\d+\]|[\s—–:-])*$/.test(head.title)) found.warnings.push(noTitle(head.id, line));
  const entry: MarkdownEntry = {
    block,
    head,
    line,
    id: head.id,
    label: row.item?.number ?? /^([\w-]+): \S/.exec(head.title)?.[1],
    title: head.title || head.id || headText,
    text: '',
    textRows: [],
    status: status ?? 'todo',
    file: head.file,
    timeoutMs: head.timeout === undefined ? undefined : readTimeout(head.timeout, line, found.warnings),
  };
  for (const { names, value, whole } of head.needs) {
    if (!names) {
      found.warnings.push(unreadDependency(found.lines.source.slice(whole.start, whole.end), line));
      continue;
    }
    entry.inlineNeeds = ownNeeds(entry, line, names, value, whole);
    found.statements.push(entry.inlineNeeds);
  }
  entry.textRows = readBody(entry, block, found);
  entry.text = textOf(entry.textRows);
  const openStep =
    entry.status === 'done' &&
    box &&
    entry.textRows.find((step) => step.item && step.section !== 'criteria' && step.content.startsWith('[ ]'));
  if (openStep) {
    found.warnings.push({
      line: openStep.line,
      message: 'This box is a step of a task that is ticked, so it will not be run.',
    });
  }
  return entry;
}

/** Reads the fields in a block into the entry, and returns the rows that are text. */
export function readBody(entry: MarkdownEntry, { body }: Block, found: Findings): Row[] {
  const rows = body.filter((row) => {
    const field = fieldOf(row);
    if (field && !row.opens) return !readField(entry, row, field, found);
    if (row.section !== 'dependencies' || row.section === entry.block.row.section) return true;
    if (row.opens === 'dependencies') return false;
    if (row.kind !== 'prose') return true;
    if (addDependencyLine(found, row, row.contentStart, false)) return false;
    const names = readNames(row.content, row.item !== undefined);
    if (!names || (!row.item && !/\d|^none/i.test(row.content))) return true;
    const value = { start: row.contentStart, end: row.end };
    found.statements.push(ownNeeds(entry, row.line, names, value, found.lines.whole(row)));
    return false;
  });
  const isText = (row: Row): boolean => row.kind !== 'blank' && !/^=+$/.test(row.content);
  return rows.slice(Math.max(rows.findIndex(isText), 0), rows.findLastIndex(isText) + 1);
}

function readField(entry: MarkdownEntry, row: Row, { name, value, span }: Field, found: Findings): boolean {
  const bare = value.replace(/[`*"']/g, '');
  switch (name) {
    case 'timeout':
      entry.timeoutMs = readTimeout(bare.replace(/\s[#(].*/, ''), row.line, found.warnings);
      return true;
    case 'status':
      // Next to a box, "Status: 200" is ordinary text.
      if (entry.statusValue || (entry.block.box && !statusOfWord(value))) return false;
      entry.statusValue = span;
      if (!entry.block.box) entry.status = readStatus(value, row.line, found.warnings);
      return true;
    case 'file':
      // A plain "File:" more often names the file to change.
      if (entry.file || (!/^\W*task file/i.test(row.content) && !/(^|\/)tasks\/.*\.md$/.test(bare))) return false;
      entry.file = bare;
      return true;
    case 'needs': {
      if (addDependencyLine(found, row, span.start, false)) return true;
      const statement = ownNeeds(entry, row.line, readNames(value, true) ?? [], span);
      found.statements.push(statement);
      entry.needsField = statement;
      return true;
    }
    case 'requires': {
      const names = readNames(value, false);
      if (!names?.length || !names.every((each) => looksLikeId(each, entry.id))) return false;
      found.statements.push(ownNeeds(entry, row.line, names, span));
      return true;
    }
    case 'objective':
      return false;
  }
}

export function textOf(rows: readonly Row[]): string {
  const margin = rows.reduce(
    (least, { kind, text }) => (kind === 'blank' ? least : Math.min(least, text.length - text.trimStart().length)),
    Number.POSITIVE_INFINITY,
  );
  return unquoted(rows.map(({ text }) => text.slice(margin).trimEnd())).join('\n');
}
