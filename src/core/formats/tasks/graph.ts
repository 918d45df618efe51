import { type Dependencies, resolveDependencies } from './dependencies';
import { isEditable, type TaskDocument, whyReadOnly } from './document';
import { nodesOf, type TaskNode } from './nodes';
import { orderInGroups, orderInSequence, orderNested } from './order';
import { locate } from './places';
import { CycleProblem, prerequisitesFirst } from './sort';
import type { ListedTask, ReadOptions, TaskFile, TaskWarning } from './types';

/** What a document states, with ids resolved. It may have a cycle, so that an edit can mend one. */
export interface Graph<D extends TaskDocument = TaskDocument> extends Dependencies {
  document: D;
  nodes: TaskNode[];
  warnings: TaskWarning[];
}

export function graphOf<D extends TaskDocument>(document: D, { flip = false }: ReadOptions): Graph<D> {
  const warnings = [...document.warnings];
  const nodes = nodesOf(document, warnings);
  return { document, nodes, warnings, ...resolveDependencies(nodes, document.statements, flip, warnings) };
}

/** Adds the implied order. Refuses a cycle. */
export function taskFileOf(graph: Graph, { independent = false }: ReadOptions): TaskFile {
  const { document, nodes, stated, hasArrows, looksReversed } = graph;
  const grouped = nodes.some(({ entry }) => entry.group !== undefined);
  // Tasks that were planned from a request wait only for what they name, even if none names anything.
  const statesOrder = grouped || Boolean(document.request) || (stated && !document.sequential);
  const warnings = [...graph.warnings, ...orderStated(graph)];
  if (grouped) orderInGroups(nodes, !stated);
  if (statesOrder || independent) prerequisitesFirst(nodes);
  else orderInSequence(nodes);
  return {
    ...(document.objective ? { objective: document.objective } : {}),
    ...(document.request ? { request: document.request } : {}),
    tasks: nodes.map((node) => taskOf(node, document)),
    warnings: warnings
      .sort((a, b) => a.line - b.line)
      .map(({ line, message }) => ({ ...locate(document, line), message })),
    looksReversed,
    hasArrows,
    statesOrder,
    ...(isEditable(document) ? {} : { readOnly: whyReadOnly(document) }),
  };
}

/** In a tracker, links may run against the order of parents and sub-tasks. Then the links hold. */
function orderStated({ document, nodes }: Graph): TaskWarning[] {
  const keepStated = (): void => {
    for (const node of nodes) node.waitsFor = new Set(node.needs.keys());
  };
  const cycle = (): CycleProblem | undefined => {
    try {
      prerequisitesFirst(nodes);
      return undefined;
    } catch (error) {
      if (error instanceof CycleProblem) return error;
      throw error;
    }
  };
  keepStated();
  orderNested(nodes);
  const nested = isEditable(document) ? undefined : cycle();
  if (!nested) return [];
  keepStated();
  const stated = cycle();
  if (stated) throw new CycleProblem(locate(document, stated.line), stated.path);
  const message = `If each parent waited for its sub-tasks, there would be a cycle (${nested.path}). So only the dependencies set the order.`;
  return [{ line: nested.line, message }];
}

function taskOf({ id, title, entry, needs, waitsFor }: TaskNode, document: TaskDocument): ListedTask {
  return {
    id,
    title,
    text: [entry.text, entry.extra].filter(Boolean).join('\n\n'),
    status: entry.status,
    needs: Array.from(needs.keys(), (need) => need.id),
    waitsFor: Array.from(waitsFor, (need) => need.id),
    ...(entry.file ? { file: entry.file } : {}),
    ...(entry.timeoutMs ? { timeoutMs: entry.timeoutMs } : {}),
    ...locate(document, entry.line),
  };
}
