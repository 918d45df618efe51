import type { Entry, TaskDocument } from './document';
import { idKey, slugOf } from './ids';
import { locate } from './places';
import type { TaskWarning } from './types';
import { quote } from './warnings';

/** A task in the graph. */
export interface TaskNode {
  id: string;
  /** The id comes from the title, not from the file. */
  derived: boolean;
  position: number;
  title: string;
  entry: Entry;
  /** `entry`, and any repeats of it further down. */
  entries: Entry[];
  /** Each prerequisite with the line that states it. */
  needs: Map<TaskNode, number>;
  waitsFor: Set<TaskNode>;
}

/** Gives every entry an id of its own. */
export function nodesOf(document: TaskDocument, warnings: TaskWarning[]): TaskNode[] {
  const labelled = usesLabels(document);
  const statedId = (entry: Entry): string | undefined => entry.id ?? (labelled ? entry.label : undefined);
  const taken = new Set(document.entries.flatMap((entry) => statedId(entry) ?? []).map(idKey));
  const copies = new Map<string, number>();
  const unused = (base: string): string => {
    let copy = copies.get(base) ?? 1;
    let id = base;
    while (taken.has(idKey(id))) id = `${base}-${++copy}`;
    copies.set(base, copy);
    taken.add(idKey(id));
    return id;
  };

  const nodes: TaskNode[] = [];
  const byKey = new Map<string, TaskNode>();
  for (const entry of document.entries) {
    const stated = statedId(entry);
    const first = stated === undefined ? undefined : byKey.get(idKey(stated));
    const repeats = first?.entry.title === entry.title;
    const id = stated === undefined ? unused(slugOf(entry.title)) : first && !repeats ? unused(stated) : stated;
    if (first) {
      const outcome = repeats ? 'It counts once.' : `This task is called ${quote(id)} instead.`;
      const { line, part } = locate(document, first.entry.line);
      const message = `Duplicate id ${quote(first.id)}: it is already ${part ? `in ${part}` : `on line ${line}`}. ${outcome}`;
      warnings.push({ line: entry.line, message });
    }
    if (first && repeats) {
      first.entries.push(entry);
      continue;
    }
    const node: TaskNode = {
      id,
      derived: stated === undefined,
      position: nodes.length,
      title: labelled && entry.title.startsWith(`${id}: `) ? entry.title.slice(id.length + 2) : entry.title,
      entry,
      entries: [entry],
      needs: new Map(),
      waitsFor: new Set(),
    };
    nodes.push(node);
    if (stated !== undefined) byKey.set(idKey(id), node);
  }
  return nodes;
}

/** List numbers shift when an item is inserted, so they serve as ids only where the author relies on them. */
function usesLabels({ entries, statements }: TaskDocument): boolean {
  const labels = new Set(entries.flatMap(({ id, label }) => (id === undefined && label ? idKey(label) : [])));
  if (labels.size === 0) return false;
  for (const { id } of entries) if (id !== undefined) labels.delete(idKey(id));
  return statements.some(({ relations }) =>
    relations.some(({ before, after }) =>
      [...before, ...after].some((reference) => typeof reference === 'string' && labels.has(idKey(reference))),
    ),
  );
}
