import { Problem } from '../../problem';
import type { TaskNode } from './nodes';
import { placeWords } from './places';
import type { TaskPlace } from './types';

const SHOWN_STEPS = 12;

/**
 * The nodes in the given order, except that each comes after all it waits for. Refuses a cycle.
 * The stack is explicit because a chain can be as long as the file.
 */
export function prerequisitesFirst(nodes: readonly TaskNode[]): TaskNode[] {
  const sorted = new Set<TaskNode>();
  const entered = new Set<TaskNode>();
  for (const root of nodes) {
    if (entered.has(root)) continue;
    entered.add(root);
    const path = [{ node: root, rest: root.waitsFor.values() }];
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const next = top.rest.next().value;
      if (!next) {
        sorted.add(top.node);
        path.pop();
      } else if (!entered.has(next)) {
        entered.add(next);
        path.push({ node: next, rest: next.waitsFor.values() });
      } else if (!sorted.has(next)) {
        const waiting = path.map(({ node }) => node);
        throw cycleProblem([next, ...waiting.slice(waiting.indexOf(next)).reverse()]);
      }
    }
  }
  return [...sorted];
}

export class CycleProblem extends Problem {
  readonly line: number;
  readonly path: string;

  constructor(place: TaskPlace, path: string) {
    super(
      `${placeWords(place)}: the dependencies form a cycle (${path}), so none of these tasks can start. Remove one of them.`,
    );
    this.line = place.line;
    this.path = path;
  }
}

/** Each node in `cycle` has to finish before the next. The line is the last one that states a step. */
function cycleProblem(cycle: readonly TaskNode[]): CycleProblem {
  const line = cycle.reduce((last, node, at) => Math.max(last, cycle[at + 1]?.needs.get(node) ?? 0), 0);
  const ids = cycle.map(({ id }) => id);
  const shown = ids.length > SHOWN_STEPS ? [...ids.slice(0, SHOWN_STEPS - 3), '…', ...ids.slice(-2)] : ids;
  return new CycleProblem({ line: line || (cycle[0]?.entry.line ?? 1) }, shown.join(' -> '));
}
