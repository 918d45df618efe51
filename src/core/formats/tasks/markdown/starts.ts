import { idKey } from '../ids';
import type { Span } from '../splice';
import { readRelations } from './dependency-line';
import { fieldOf } from './fields';
import type { Row } from './rows';
import { type LeadingId, leadingId } from './task-id';

/** A row that starts a task. */
export interface Start {
  row: Row;
  /** Between the brackets. */
  box?: Span & { mark: string };
  /** Where the id or the title begins. */
  headStart: number;
  leading?: LeadingId;
  /** Kiro's star after the box. */
  isOptional?: boolean;
  /** A heading that only tells more about a task listed elsewhere. */
  detailsOnly?: boolean;
}

const BOX =
  /^(?<lead>(?:[-*+•]|\d+[.)])?\s*\\?\[)(?<mark>\s*(?:[xX]|[^\p{L}\p{N}\s[\]\\])?\uFE0F?\s*)\\?\](?!\()(?<star>\\?\*(?=\s|\d+\.)| \\?\*(?= \d))?\s*/u;
const NUMBERED_LINK = /^\[[^\]]*\]\((?:[^():]*\/)?\d+[-_][^():]*\.md\)/i;

export function hasBox(text: string): boolean {
  return BOX.test(text);
}

/** "[ ] to do, [x] done" */
export function isLegend(text: string): boolean {
  return /^\W*(to ?do|pending|not started|open)\b.*\[[x~]\]/i.test(text);
}

function startOf(row: Row): Start {
  const match = BOX.exec(row.content);
  const length = match?.[0].length ?? 0;
  const start: Start = { row, headStart: row.contentStart + length, leading: leadingId(row.content.slice(length)) };
  if (match?.groups) {
    const { lead = '', mark = '', star } = match.groups;
    start.isOptional = star !== undefined;
    const at = row.contentStart + lead.length;
    start.box = { start: at, end: at + mark.length, mark: mark.replace('\uFE0F', '') };
  }
  return start;
}

/** "TASK-1" and "Task 1" say what they are; "FR-1" may be a requirement, and "1. Overview" is a chapter. */
function isNamedTask({ row, box }: Start): boolean {
  return box !== undefined || /^\W*(task[-_ ]?#?\d|t\d)/i.test(row.content);
}

function isHeadingTask(start: Start): boolean {
  const { row, leading } = start;
  if (start.box) return true;
  if (!leading?.certain || row.opens !== 'other') return false;
  return (
    isNamedTask(start) ||
    /^\W*story |^\W*[a-z]+[-_]\w*-?\d/i.test(row.content) ||
    (row.section === 'tasks' && row.level > 2)
  );
}

/** Decides which rows are tasks. Boxes inside another task are sorted out when that task is read. */
export function findStarts(rows: readonly Row[]): Map<Row, Start> {
  const headings: Start[] = [];
  const inside: Start[] = [];
  const outside: Start[] = [];
  const plain: Start[] = [];
  let heading: Row | undefined;
  for (const row of rows) {
    if (row.kind === 'heading' && heading && row.level <= heading.level) heading = undefined;
    if ((row.kind !== 'heading' && row.kind !== 'prose') || row.section === 'criteria') continue;
    const start = startOf(row);
    const head = row.content.slice(start.headStart - row.contentStart);
    if (row.kind === 'heading') {
      if (!isHeadingTask(start) || (heading && !isNamedTask(start) && !start.leading?.id.includes('-'))) continue;
      headings.push(start);
      heading ??= row;
    } else if (start.box) {
      if (!head || isLegend(head) || (row.section === 'dependencies' && readRelations(head))) continue;
      (heading ? inside : outside).push(start);
    } else if (row.item && !row.item.nested && !heading && row.section !== 'dependencies') {
      if (isPlainTask(start, rows)) plain.push(start);
    }
  }

  // Marking a plain item gives it a box, which must not stop its neighbours from being tasks.
  const onlyNumbered = headings.length === 0 && outside.every(({ row }) => row.item?.number || row.item?.nested);
  const listed = [
    ...outside,
    ...plain.filter(
      ({ row, leading }) =>
        onlyNumbered || (row.section === 'tasks' && (leading?.certain || NUMBERED_LINK.test(row.content))),
    ),
  ];
  const listedIds = new Set(listed.flatMap(({ leading }) => (leading ? idKey(leading.id) : [])));
  for (const start of headings) start.detailsOnly = start.leading && listedIds.has(idKey(start.leading.id));
  const isTitle = headings.length === 1 && headings[0]?.row.level === 1 && inside.length > 0;
  const headingsAreTasks =
    !isTitle &&
    (headings.some((start) => start.detailsOnly || isNamedTask(start)) ||
      (listed.length === 0 && !inside.some(({ leading }) => leading?.certain && !/^AC/.test(leading.id))));
  return new Map([...listed, ...(headingsAreTasks ? headings : inside)].map((start) => [start.row, start]));
}

function isPlainTask({ row, leading }: Start, rows: readonly Row[]): boolean {
  const numbered = row.item?.number !== undefined;
  const linked = NUMBERED_LINK.test(row.content);
  if (row.section === 'tasks' ? !numbered && !linked && !leading?.certain : !(numbered && linked)) return false;
  if (!row.content || row.opens || fieldOf(row) || /^\[\d{4}-/.test(row.content)) return false;
  if (leading && readRelations(row.content)) return false;
  // With boxes below it, the item only groups them.
  return !rows.slice(row.line, row.item?.lastLine).some((below) => below.kind === 'prose' && BOX.test(below.content));
}
