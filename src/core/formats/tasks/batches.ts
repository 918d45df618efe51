import type { ListedStatus, ListedTask } from './types';

export function isOpen(status: ListedStatus): boolean {
  return status !== 'done' && status !== 'skipped';
}

/** The open tasks in layers, each in file order. A task is in the first layer after all its open prerequisites. */
export function batchesOf(tasks: readonly Pick<ListedTask, 'id' | 'status' | 'waitsFor'>[]): string[][] {
  const nodes = tasks
    .filter((task) => isOpen(task.status))
    .map((task, position) => ({ task, position, waiting: 0, dependants: [] as number[] }));
  const byId = new Map(nodes.map((node) => [node.task.id, node]));
  for (const node of nodes) {
    for (const id of node.task.waitsFor) {
      if (byId.get(id)?.dependants.push(node.position)) node.waiting++;
    }
  }
  const batches: string[][] = [];
  let layer = nodes.filter((node) => node.waiting === 0);
  while (layer.length > 0) {
    batches.push(layer.map((node) => node.task.id));
    layer = layer
      .flatMap((node) => node.dependants.flatMap((position) => nodes[position] ?? []))
      .filter((node) => --node.waiting === 0)
      .sort((a, b) => a.position - b.position);
  }
  return batches;
}
