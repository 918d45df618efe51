import { NOTHING } from '../references';
import { unreadDependency } from '../warnings';
import { addDependencyLine, type Findings } from './entry';
import { fieldOf } from './fields';
import { ordersTasks } from './prose';
import type { Row } from './rows';

/** A row outside every task may state dependencies. With `hasProse`, one that names no task is not expected to. */
export function readFreeRow(row: Row, found: Findings, hasProse: boolean): void {
  const inSection = row.section === 'dependencies';
  if (row.opens || !(row.kind === 'prose' || (row.kind === 'code' && inSection))) return;
  const field = fieldOf(row);
  if (field?.name === 'timeout') {
    found.warnings.push({ line: row.line, message: 'This timeout belongs to no task. Indent it below one.' });
    return;
  }
  const labelled = field?.name === 'needs';
  const start = labelled ? field.span.start : row.contentStart + (/^(\[.\]|[-*•]) /.exec(row.content)?.[0].length ?? 0);
  if (addDependencyLine(found, row, start, !labelled && !inSection)) return;
  if (hasProse && !ordersTasks(row)) return;
  const words = found.lines.source.slice(start, row.end);
  const saysNothing =
    NOTHING.test(words.replace(/[*_.]/g, '').trim()) || /^\W*$|^[^\d]*:\**$|^(graph|flowchart) \w\w$/.test(words);
  const looksLikeOne =
    /^\W*(tasks? )?[a-z]*-?\d[\w.]*\W.{0,40}(depends? on|(->|→) ?[a-z]*-?\d)/i.test(words) &&
    row.section !== 'criteria';
  if ((labelled || inSection || looksLikeOne) && !saysNothing)
    found.warnings.push(unreadDependency(row.content, row.line));
}
