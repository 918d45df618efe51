// Spec Kit's lists: tasks with ids such as T001, in phases, among checklists and prose.
import { idKey } from '../ids';
import type { Block } from './blocks';
import type { Row } from './rows';

/** People add ids of their own, such as G001, and put tags or a strike before them. */
const ID = /^\W*(?:\[\w+\]\W*)*(?:task )?(t-?\d+|(?!(?:n?fr|sc|ac|us|chk)-?\d)[a-z]{1,5}-?\d{3})/i;
const REVIEW = /checklist|validation|coverage|completeness|summary|progress|readiness|gate|notes/i;

export function isSpecKit(blocks: readonly Block[], rows: readonly Row[]): boolean {
  return (
    blocks.some(({ leading }) => /^T\d{3}/.test(leading?.id ?? '')) &&
    (blocks.some(({ row }) => /\[(P|US\d+)\]/.test(row.content)) ||
      rows.some(({ kind, content }) => kind === 'heading' && /^\W*(phase \d|tasks: )/i.test(content)))
  );
}

/** The boxes that are not tasks: those without an id, and those of a checklist that only mention a task above. */
export function checklistBoxes(blocks: readonly Block[], rows: readonly Row[]): Set<Block> {
  const reviewed = new Set<Row>();
  let isReview = false;
  for (const row of rows) {
    if (row.kind === 'heading') isReview = REVIEW.test(row.content) && !/^\W*(phase|t\d)/i.test(row.content);
    if (isReview) reviewed.add(row);
  }
  const seen = new Set<string>();
  return new Set(
    blocks.filter(({ row, headStart, parent, leading }) => {
      const id = ID.exec(row.content.slice(headStart - row.contentStart))?.[1];
      if (!id) return !parent && row.kind !== 'heading';
      const key = idKey(leading?.id ?? id);
      const isMention = seen.has(key) && reviewed.has(row);
      seen.add(key);
      return isMention;
    }),
  );
}
