import assert from 'node:assert/strict';
import type { World } from '../e2e/support/world';
import { type Cost, costOf, type During } from './engine';

export const REPORT_DONE = `echo '{"status":"done"}' > "$RALPH_RESULT"`;

/** Each task's prerequisites, by its id. */
export type Graph = Record<string, string[]>;

/** Rows of `width` tasks, in which each task needs two of the row before. */
export function layered(count: number, width: number): Graph {
  const needsOf = (n: number): number[] => (n < width ? [] : [n - width, n - width - (n % width) + ((n + 1) % width)]);
  return Object.fromEntries(
    Array.from({ length: count }, (_, n) => [`T${n + 1}`, [...new Set(needsOf(n))].map((need) => `T${need + 1}`)]),
  );
}

export function yamlOf(graph: Graph): string {
  const tasks = Object.entries(graph).map(
    ([id, needs]) => `  - id: ${id}\n    title: Build part ${id}\n    depends_on: [${needs.join(', ')}]\n`,
  );
  return `tasks:\n${tasks.join('')}`;
}

export function projectOf(graph: Graph, agents = 4): Record<string, string> {
  return { 'tasks.yaml': yamlOf(graph), '.ralph/config.yaml': `maxParallel: ${agents}\n` };
}

export function runArguments(agent: string, check = 'true'): string[] {
  return ['tasks', 'run', 'tasks.yaml', '--independent', '--agent-command', agent, '--verify-command', check];
}

/** Runs a world's tasks. Each does `work` and adds a file, which is checked, committed and landed. */
export async function landAll(
  world: World,
  graph: Graph,
  work = ':',
  check = 'test -s "made-$RALPH_ITEM"',
  { flags = [], during }: { flags?: string[]; during?: During } = {},
): Promise<Cost> {
  const agent = `${work}; echo "$RALPH_ITEM" > "made-$RALPH_ITEM"; ${REPORT_DONE}`;
  const cost = await costOf(world, [...runArguments(agent, check), ...flags], 0, during);
  assert.equal(world.git('ls-tree', '--name-only', 'main').match(/^made-/gm)?.length, Object.keys(graph).length);
  return cost;
}
