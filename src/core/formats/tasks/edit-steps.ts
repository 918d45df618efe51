import { LIMITS } from '../../limits';
import { Problem } from '../../problem';
import type { Draft, Expected } from './draft';
import { nextId } from './ids';
import type { TaskNode } from './nodes';

function nodeAt(draft: Draft, position: number): TaskNode {
  const node = draft.graph.nodes[position];
  if (!node) throw new RangeError(`No task at position ${position}`);
  return node;
}

function changed(draft: Draft, position: number, change: Partial<Expected>): Expected[] {
  return draft.expected().map((task, at) => (at === position ? { ...task, ...change } : task));
}

function renumbered(tasks: readonly Expected[], from: number, by: number): Expected[] {
  return tasks.map((task) => ({ ...task, needs: task.needs.map((need) => (need >= from ? need + by : need)) }));
}

/** Returns the new task's position. */
export function addTask(draft: Draft, title: string): number {
  const { document, nodes } = draft.graph;
  if (document.entries.length >= LIMITS.tasks) {
    throw new Problem(`A file can hold ${LIMITS.tasks.toLocaleString('en')} tasks, and this one is full.`);
  }
  const last = nodes.findLast(({ entry }) => !entry.parent);
  const others = nodes.filter((node) => !node.derived && node !== last).map((node) => node.id);
  const styleId = last?.entry.id;
  const id = last && styleId === undefined ? undefined : nextId(styleId ? [...others, styleId] : [], title);
  const added: Expected = { id, title, text: '', status: 'todo', needs: [] };
  const follower = document.follower?.();
  const position = nodes.find(({ entry }) => entry === follower)?.position ?? nodes.length;
  const expected = renumbered(draft.expected(), position, 1).toSpliced(position, 0, added);
  draft.apply(document.add(id, title), expected, position);
  return position;
}

export function setTitle(draft: Draft, position: number, title: string): void {
  const node = nodeAt(draft, position);
  if (node.title === title) return;
  // Without an id of its own the task is named by its title, so the links that name it are written anew.
  const dependants = node.derived ? draft.graph.nodes.filter(({ needs }) => needs.has(node)) : [];
  const needs = node.derived ? Array.from(node.needs.keys(), (need) => need.position) : [];
  if (node.derived) dropEdges(draft, (before, after) => before === node.id || after === node.id);

  const { entries, entry, title: shown } = nodeAt(draft, position);
  const label = entry.title.slice(0, entry.title.length - shown.length);
  const each = entries.map((repeat) => draft.graph.document.setTitle(repeat, label + title));
  const spellings = each[0]?.map((_, way) => each.flatMap((ways) => ways[way] ?? [])) ?? [];
  draft.apply(spellings, changed(draft, position, { title }));

  linkTask(draft, position, needs);
  for (const dependant of dependants) linkTask(draft, dependant.position, [position]);
}

/** `whole` is the text as the reader shows it, so it may still end with the part that lives in other fields. */
export function setText(draft: Draft, position: number, whole: string): void {
  const { entry } = nodeAt(draft, position);
  const extra = entry.extra ?? '';
  const text = extra && whole.endsWith(extra) ? whole.slice(0, -extra.length).trimEnd() : whole;
  if (text === entry.text) return;
  const opening = extra.split('\n', 1)[0];
  if (opening && text.split('\n').includes(opening) && !entry.text.includes(opening)) {
    throw new Problem(
      `The text from "${opening}" on is kept in other parts of the file. Change that in the file itself, near line ${entry.line}.`,
    );
  }
  draft.apply(draft.graph.document.setText(entry, text), changed(draft, position, { text }));
}

export function linkTask(draft: Draft, position: number, prerequisites: readonly number[]): void {
  const node = nodeAt(draft, position);
  const missing = [...new Set(prerequisites)].map((at) => nodeAt(draft, at)).filter((need) => !node.needs.has(need));
  if (missing.length === 0) return;
  const needs = [...node.needs.keys(), ...missing].map((need) => need.position);
  const ids = missing.map((need) => need.id);
  const spellings = draft.graph.document.link(node.entry, node.id, ids, draft.options.flip ?? false);
  draft.apply(spellings, changed(draft, position, { needs }));
}

export function dropEdges(draft: Draft, drops: (before: string, after: string) => boolean): void {
  const splices = [...draft.graph.edges].flatMap(([statement, edges]) => {
    const kept = edges.filter(([before, after]) => !drops(before, after));
    return kept.length < edges.length ? (statement.restate?.(kept, draft.options.flip ?? false) ?? []) : [];
  });
  if (splices.length === 0) return;
  const expected = draft.expected().map((task, at) => ({
    ...task,
    needs: task.needs.filter((need) => !drops(nodeAt(draft, need).id, nodeAt(draft, at).id)),
  }));
  draft.apply([splices], expected);
}

export function removeTask(draft: Draft, position: number): void {
  const { id, entry } = nodeAt(draft, position);
  if (draft.graph.document.entries.some(({ parent }) => parent === entry)) {
    throw new Problem(`Task "${id}" has sub-tasks. Remove those first.`);
  }
  dropEdges(draft, (before, after) => before === id || after === id);
  const expected = renumbered(draft.expected().toSpliced(position, 1), position, -1);
  const { document, edges } = draft.graph;
  // What is left of the task in dependency lines links nothing, as in "3 depends on nothing".
  const leftovers = [...edges]
    .filter(([{ relations }, stated]) => stated.length === 0 && relations.length === 1)
    .filter(([{ relations }]) => relations[0]?.after.length === 1 && relations[0].after[0] === id)
    .flatMap(([statement]) => statement.restate?.([], false) ?? []);
  draft.apply([[...document.remove(nodeAt(draft, position).entries), ...leftovers]], expected);
}
