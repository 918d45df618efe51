import { idKey } from '../ids';
import { limitTasks } from '../limits';
import type { Lines } from '../lines';
import { type Block, blocksOf } from './blocks';
import { type Findings, type MarkdownEntry, readBody, readEntry, textOf } from './entry';
import { fieldOf } from './fields';
import { readFreeRow } from './free-rows';
import { isKiro, KIRO_MARKS, nestByNumber } from './kiro';
import { lookAlikes } from './look-alikes';
import { isProse } from './prose';
import { type Row, rowsOf } from './rows';
import { markSections } from './sections';
import { checklistBoxes, isSpecKit } from './spec-kit';
import { findStarts } from './starts';

export interface MarkdownFile extends Findings {
  rows: Row[];
  entries: MarkdownEntry[];
  objective?: string;
  sequential: boolean;
  isKiro: boolean;
}

export function readMarkdown(name: string, lines: Lines): MarkdownFile {
  const found: Findings = { lines, statements: [], dependencyLines: [], warnings: [] };
  const rows = rowsOf(lines, found.warnings);
  markSections(rows);
  const { blocks, free } = blocksOf(rows, findStarts(rows));
  const specKit = isSpecKit(blocks, rows);
  const kiro = !specKit && isKiro(name, blocks, rows);
  const checklist = specKit ? checklistBoxes(blocks, rows) : new Set<Block>();
  const tasks = blocks.filter((block) => !block.detailsOnly && !checklist.has(block));
  limitTasks(tasks, ({ row }) => row.line);
  const numbered = tasks.filter((block) => block.leading);
  const looseIds =
    numbered.length > tasks.length / 2 &&
    numbered.some(
      (block, at) =>
        block.leading?.certain || (at > 0 && Number(block.leading?.id) === Number(numbered[at - 1]?.leading?.id) + 1),
    );
  const byBlock = new Map(tasks.map((block) => [block, readEntry(block, looseIds, found)]));
  const entries = [...byBlock.values()];
  for (const entry of entries) entry.parent = entry.block.parent && byBlock.get(entry.block.parent);
  if (kiro) {
    nestByNumber(entries);
    for (const entry of entries) entry.status = KIRO_MARKS[entry.block.box?.mark.trim() ?? ''] ?? entry.status;
  }

  const details = new Map(
    blocks.flatMap((block) => (block.detailsOnly && block.leading ? [[idKey(block.leading.id), block]] : [])),
  );
  for (const entry of details.size > 0 ? entries : []) {
    entry.details = details.get(idKey(entry.id ?? ''));
    if (entry.details) entry.extra = textOf(readBody(entry, entry.details, found));
  }
  const warned = found.warnings.length;
  for (const row of free) readFreeRow(row, found, specKit || kiro);
  if (specKit || kiro) for (const statement of found.statements) statement.tentative ||= isProse(statement);
  found.statements.sort((a, b) => a.line - b.line);

  const read = new Set([...found.statements, ...found.warnings.slice(warned)].map(({ line }) => line));
  const unread = lookAlikes({ rows, tasks, checklist, free: free.filter(({ line }) => !read.has(line)) });
  return {
    ...found,
    warnings: [...found.warnings, ...unread],
    rows,
    entries,
    objective: objectiveOf(free),
    // Spec Kit relies on the order of its phases, and names a prerequisite only here and there.
    sequential: specKit,
    isKiro: kiro,
  };
}

function objectiveOf(free: readonly Row[]): string | undefined {
  const stated = free.find(
    (row) => row.kind === 'prose' && !row.opens && (row.section === 'objective' || fieldOf(row)?.name === 'objective'),
  );
  if (stated) return fieldOf(stated)?.value ?? stated.content;
  return free.find((row) => row.level === 1 && row.opens === 'other')?.content;
}
