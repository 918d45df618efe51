import type { Statement } from '../document';
import { limitTasks } from '../limits';
import type { Span, Splice } from '../splice';
import type { TaskWarning } from '../types';
import { unreadDependency } from '../warnings';
import { needsPairs, type Place, readEntry, type StructuredEntry } from './entry';
import type { Syntax } from './syntax';
import { localId, nameByTag, type Scope, scopeOf } from './tags';
import { type Pair, pairIn, textOf, type Value } from './tree';

export interface StructuredFile {
  syntax: Syntax;
  root?: Value;
  /** The lists of tasks; one may be empty or null. */
  lists: { value: Value; pair?: Pair }[];
  entries: StructuredEntry[];
  statements: Statement[];
  warnings: TaskWarning[];
  objective?: string;
}

const LIST_NAMES = ['tasks', 'userstories', 'stories', 'features', 'items', 'todos', 'todo', 'steps'];
const OBJECTIVE_NAMES = ['objective', 'goal', 'title', 'description', 'name', 'project'];
const DEEPEST_LIST = 3;

export function readStructured(root: Value | undefined, syntax: Syntax): StructuredFile {
  const warnings: TaskWarning[] = [];
  const lists = root ? listsIn(root, 0) : [];
  if (root?.kind === 'list' && lists.length === 0) lists.push({ value: root });
  const places = lists.flatMap(({ value: collection }): Place[] => {
    if (collection.kind === 'scalar') return [];
    return collection.kind === 'list'
      ? collection.items.map((value) => ({ value, collection }))
      : collection.pairs.map((keyed) => ({ value: keyed.value, collection, keyed }));
  });
  limitTasks(places, ({ keyed, value }) => syntax.lines.numberAt((keyed ?? value).start));
  const entries = places.flatMap((place) => readEntry(place, syntax.lines, warnings) ?? []);
  nameByTag(root, entries);
  const scope = scopeOf(entries);
  const statements = entries.flatMap((entry) =>
    needsPairs(entry.value).flatMap((pair) => statementOf(entry, pair, scope, syntax, warnings)),
  );
  const stray = entries.length > 0 ? root && needsPairs(root)[0] : undefined;
  if (stray) {
    const message = `"${stray.key}" outside a task sets no order. Give each task its own "depends_on".`;
    warnings.push({ line: syntax.lines.numberAt(stray.start), message });
  }
  const objective = OBJECTIVE_NAMES.map((name) => textOf(pairIn(root, [name])?.value)).find(Boolean);
  return { syntax, root, lists, entries, statements, warnings, objective };
}

/** The list at the top, or else those inside phases, epics or tags. */
function listsIn(value: Value, depth: number): StructuredFile['lists'] {
  if (value.kind === 'scalar' || depth > DEEPEST_LIST) return [];
  if (value.kind === 'list') return value.items.flatMap((item) => listsIn(item, depth + 1));
  const pair = pairIn(value, depth === 0 ? LIST_NAMES : LIST_NAMES.slice(0, 3));
  if (!pair) return value.pairs.flatMap((other) => listsIn(other.value, depth + 1));
  const inner =
    pair.name === 'tasks'
      ? []
      : listsIn(pair.value, depth + 1).filter((list) => list.pair?.name === 'tasks' && pair.name === 'features');
  return inner.length > 0 ? inner : [{ value: pair.value, pair }];
}

function statementOf(
  entry: StructuredEntry,
  pair: Pair,
  scope: Scope,
  syntax: Syntax,
  warnings: TaskWarning[],
): Statement[] {
  const { value } = pair;
  const line = syntax.lines.numberAt(pair.start);
  const items = value.kind === 'list' ? value.items : [];
  const nameOf = (item: Value): string => textOf(item) || textOf(pairIn(item, ['id'])?.value);
  if (value.kind === 'mapping' || items.some((item) => item.kind !== 'scalar' && !nameOf(item))) {
    warnings.push(unreadDependency(syntax.spelled(pair).replace(/\s+/g, ' '), line));
    return [];
  }
  const names = (value.kind === 'list' ? items.map(nameOf) : value.text.split(',').map((name) => name.trim())).filter(
    Boolean,
  );
  const statement: Statement = {
    line,
    relations: [{ before: names.flatMap((name) => scope(entry, name) ?? []), after: [entry] }],
    restate(edges): Splice[] {
      const kept = new Set(edges.map(([before]) => localId(before, entry)));
      const removed = new Set<Span>(items.filter((item) => !kept.has(nameOf(item))));
      if (value.kind === 'list' && kept.size > 0 && items.length - removed.size === kept.size)
        return syntax.remove(value, removed);
      return [syntax.setValue(pair, `[${Array.from(kept, (id) => syntax.id(id, items[0])).join(', ')}]`)];
    },
  };
  return [statement];
}
