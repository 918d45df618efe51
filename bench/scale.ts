// Whether a task costs more in a large run than in a small one, and what a large run leaves in the repository.
import { costOf } from './engine';
import { type Figure, inWorld } from './harness';
import { landAll, layered, projectOf } from './tasks';

function perTask(count: number): Promise<{ cpuMs: number; wallMs: number; merges: number; refs: number }> {
  const graph = layered(count, 10);
  return inWorld(projectOf(graph), async (world) => {
    // Start-up is taken off, because it would flatter the large run.
    const idle = await costOf(world, ['--version']);
    const { cpuMs, wallMs } = await landAll(world, graph);
    return {
      cpuMs: (cpuMs - idle.cpuMs) / count,
      wallMs: (wallMs - idle.wallMs) / count,
      merges: Number(world.git('rev-list', '--count', '--merges', '--all')),
      refs: world
        .git('for-each-ref', '--format=%(refname)')
        .split('\n')
        .filter((ref) => ref !== 'refs/heads/main').length,
    };
  });
}

export async function* scale(): AsyncGenerator<Figure> {
  const [small, large] = [await perTask(100), await perTask(1000)];
  for (const [kind, key] of [
    ["The engine's CPU time", 'cpuMs'],
    ['Elapsed time', 'wallMs'],
  ] as const) {
    yield { label: `${kind} per task, at 100 tasks`, value: small[key], unit: 'ms' };
    yield {
      label: `${kind} per task, at 1,000 against 100`,
      value: large[key] / small[key],
      unit: 'times',
      atMost: 1.5,
    };
  }
  yield { label: 'Merge commits that 1,000 tasks leave', value: large.merges, unit: '', atMost: 0 };
  yield { label: 'Refs that they leave', value: large.refs, unit: '', atMost: 1 };
}
