import { nodesOf } from './nodes';
import { openDocument } from './open';
import type { ListedStatus } from './types';

/** Dependencies are not resolved here, so a cycle that someone is half way through mending costs no mark. */
export function writeMarks(name: string, source: string, marks: ReadonlyMap<string, ListedStatus>): string {
  const { document, spliced } = openDocument(name, source);
  const splices = nodesOf(document, []).flatMap(({ id, entries }) => {
    const wanted = marks.get(id);
    if (!wanted || wanted === entries[0]?.status) return [];
    const status = document.lacks?.includes(wanted) ? 'todo' : wanted;
    return entries.filter((entry) => entry.status !== status).flatMap((entry) => document.mark(entry, status));
  });
  return splices.length > 0 ? spliced([...(document.roomForMarks?.() ?? []), ...splices]) : source;
}
