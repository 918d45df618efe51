// Task Master keeps a list for each tag, and each numbers its tasks from 1.
import type { Reference } from '../document';
import { idKey } from '../ids';
import type { StructuredEntry } from './entry';
import { pairIn, type Value } from './tree';

/** Puts its tag before the id of each task outside the main tag. */
export function nameByTag(root: Value | undefined, entries: readonly StructuredEntry[]): void {
  const tags = (root?.kind === 'mapping' ? root.pairs : []).filter(({ value }) => pairIn(value, ['tasks']));
  const main = tags.find(({ key }) => key === 'master');
  const tagOfList = new Map(tags.map((tag) => [pairIn(tag.value, ['tasks'])?.value, tag]));
  if (tags.length === 0 || !entries.every(({ collection }) => tagOfList.has(collection))) return;
  // Phases are written in the same way, but share one set of ids.
  if (!main && !tags.some(({ value }) => pairIn(value, ['metadata'])) && !repeatsIds(entries)) return;
  for (const entry of entries) {
    const tag = tagOfList.get(entry.collection);
    entry.prefix = tag === (main ?? tags[0]) ? '' : `${tag?.key}.`;
    entry.id &&= entry.prefix + entry.id;
  }
}

function repeatsIds(entries: readonly StructuredEntry[]): boolean {
  const lists = new Map(entries.map(({ id, collection }) => [idKey(id ?? ''), collection]));
  return entries.some(({ id, collection }) => id !== undefined && lists.get(idKey(id)) !== collection);
}

/** An id as the file spells it in that task's list. */
export function localId(id: string, { prefix = '' }: StructuredEntry): string {
  return id.startsWith(prefix) ? id.slice(prefix.length) : id;
}

/** What a task means by a prerequisite's name: first of all a task of its own list. Undefined for a step of its own. */
export type Scope = (entry: StructuredEntry, name: string) => Reference | undefined;

export function scopeOf(entries: readonly StructuredEntry[]): Scope {
  const lists = new Map<Value, Map<string, StructuredEntry>>();
  for (const entry of entries.toReversed()) {
    const list = lists.get(entry.collection) ?? new Map<string, StructuredEntry>();
    if (entry.id) lists.set(entry.collection, list.set(idKey(localId(entry.id, entry)), entry));
  }
  return (entry, name) => {
    const list = lists.get(entry.collection);
    const named = list?.get(idKey(name));
    if (named) return named;
    // "3.2" is a sub-task of 3, and is done as part of it.
    const owner = list?.get(idKey(/^(.+)\.\d+$/.exec(name)?.[1] ?? ''));
    if (owner && pairIn(owner.value, ['subtasks'])) return owner === entry ? undefined : owner;
    return /\d/.test(name) ? (entry.prefix ?? '') + name : name;
  };
}
