import type { Row, SectionKind } from './rows';
import { leadingId } from './task-id';

const LONGEST_NAME = 80;

const NAMES: [SectionKind, RegExp][] = [
  [
    'criteria',
    /^((\p{L}+ )?(exit|acceptance|success|completion|done) criteri(a|on)( (for|checklist)\b.*)?|acceptance|definition of done|done when|(status )?legend|out of scope|non goals)$/u,
  ],
  [
    'dependencies',
    /^((task|phase) )?(dependenc(y|ies)|deps|depends on|blocked by)( (graph|summary|order|map|chain|notes|between tasks|(and )?(execution )?order(ing)?))?$/,
  ],
  ['tasks', /^((implementation|sub|open|remaining) ?)?(tasks|task (list|breakdown|checklist)|to ?dos?|backlog)$/],
  ['objective', /^(objective|goal)$/],
];

function kindOf(name: string): SectionKind | undefined {
  if (name.length > LONGEST_NAME) return undefined;
  const words = name
    .toLowerCase()
    .replace(/\(.*\)/, '')
    .replace(/[^\p{L}]+/gu, ' ')
    .trim();
  return NAMES.find(([, pattern]) => pattern.test(words))?.[0];
}

/** People often leave `##` off, so a line that holds just a known name, or is all bold, opens a section too. */
function labelOf({ content, item, indent }: Row): SectionKind | undefined {
  if (content.length > LONGEST_NAME) return undefined;
  // A name is compared by its letters alone, which would make labels of "2 depends on" and "[ ] Tasks".
  const name = content.replace(/^\W*phase \d+\b/i, '');
  const isBare = !/^\W*\[.?\]|:.*[-–—([]/.test(name) && !/\d/.test(name.replace(/\(.*\)/, ''));
  const kind = isBare ? kindOf(name) : undefined;
  if (kind) return item && kind !== 'criteria' && kind !== 'dependencies' ? undefined : kind;
  if (item || indent > 0 || /->|→|depend/i.test(content)) return undefined;
  return /^(\*\*[^*]+\*\*:?|phase \d.*|notes?:?)$/i.test(content) ? 'other' : undefined;
}

/** "TASK-5: Exit criteria" is a task, where "5. Exit criteria" is a chapter. */
function namesTask({ content }: Row): boolean {
  return /^\[.?\]/.test(content) || (!/^\W*\d/.test(content) && leadingId(content)?.certain === true);
}

/** Sets `section` and `opens` on every row. The nearest section with a known name counts. */
export function markSections(rows: readonly Row[]): void {
  const headings: { level: number; kind: SectionKind }[] = [];
  let label: SectionKind = 'other';
  let nestedLabel: { kind: SectionKind; indent: number } | undefined;
  let name: string | undefined;
  for (const row of rows) {
    if (nestedLabel && row.kind !== 'blank' && row.indent < nestedLabel.indent) nestedLabel = undefined;
    if (row.kind === 'heading') {
      while ((headings.at(-1)?.level ?? 0) >= row.level) headings.pop();
      const named = namesTask(row) ? undefined : kindOf(row.content);
      // A title such as "Improve acceptance criteria" would hide the whole file.
      row.opens = (row.level === 1 && row.line === 1 && named === 'criteria' ? undefined : named) ?? 'other';
      const inherited = headings.at(-1)?.kind ?? 'other';
      headings.push({
        level: row.level,
        kind: row.opens === 'other' && inherited !== 'objective' ? inherited : row.opens,
      });
      label = 'other';
    } else if (row.kind === 'prose') {
      row.opens = labelOf(row);
      if (row.opens && (row.item || row.indent > 0))
        nestedLabel = { kind: row.opens, indent: row.indent + (row.item ? 1 : 0) };
      else if (row.opens) label = row.opens;
    }
    if (row.opens) name = row.content;
    row.sectionName = name;
    row.section = nestedLabel?.kind ?? (label === 'other' ? (headings.at(-1)?.kind ?? 'other') : label);
  }
}
