// How near a whole run comes to the time that its agents need.
import { type Figure, inWorld, medianOf } from './harness';
import { type Graph, landAll, layered, projectOf } from './tasks';

const UNEVEN: Graph = { A: [], B: [], C: [], D: [], E: ['B'], H: ['C'], F: ['E'], G: ['F'], I: ['A', 'D', 'G', 'H'] };

function secondsFor(graph: Graph, work: string, check?: string): Promise<number> {
  return medianOf(5, () =>
    inWorld(projectOf(graph), async (world) => (await landAll(world, graph, work, check)).wallMs / 1000),
  );
}

export async function* schedule(): AsyncGenerator<Figure> {
  const uneven = await secondsFor(UNEVEN, 'case $RALPH_ITEM in A) sleep 4;; H) sleep 3;; *) sleep 1;; esac');
  yield { label: 'Nine tasks, against their critical path of 5 s', value: uneven / 5, unit: 'times', atMost: 1.19 };
  const even = await secondsFor(layered(12, 12), 'sleep 1');
  yield { label: 'Twelve tasks of 1 s, against the ideal 3 s', value: even / 3, unit: 'times', atMost: 1.28 };
  const shared = await secondsFor(layered(12, 12), 'sleep 1', 'ls made-*');
  yield { label: 'The same with one check for all, and so one baseline', value: shared / 3, unit: 'times' };
  const many = layered(32, 32);
  const { wallMs } = await inWorld(projectOf(many, 16), (world) => landAll(world, many, 'sleep 5', 'sleep 2'));
  yield { label: '32 of 5 s with a 2 s check on 16 agents, against 14 s', value: wallMs / 14_000, unit: 'times' };
}
