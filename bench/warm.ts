// Whether a run in a project that has had one before costs more when the repository is large.
import assert from 'node:assert/strict';
import { costOf } from './engine';
import { type Figure, inWorld, medianOf } from './harness';
import { layered, REPORT_DONE, runArguments, yamlOf } from './tasks';

const GRAPH = layered(6, 6);
const FILES_PER_FOLDER = 100;
const RUNS = 5;

function secondRunSeconds(count: number): Promise<number> {
  const files = Array.from({ length: count }, (_, n) => [`src/${Math.floor(n / FILES_PER_FOLDER)}/${n}.txt`, `${n}\n`]);
  return inWorld({ 'tasks.yaml': yamlOf(GRAPH) }, async (world) => {
    world.write(Object.fromEntries(files));
    world.git('add', '-A');
    // Left alone, this commit would start a `gc` in the background.
    world.git('-c', 'gc.auto=0', 'commit', '-qm', 'Add the sources');
    world.git('gc', '-q');

    let runs = 0;
    const run = async (): Promise<number> => {
      const file = `made-${++runs}-$RALPH_ITEM`;
      world.git('restore', 'tasks.yaml');
      const { wallMs } = await costOf(world, runArguments(`echo 1 > "${file}"; ${REPORT_DONE}`, `test -s "${file}"`));
      const made = world.git('ls-tree', '--name-only', 'main').match(/^made-/gm);
      assert.equal(made?.length, runs * Object.keys(GRAPH).length);
      return wallMs / 1000;
    };
    await run();
    return medianOf(RUNS, run);
  });
}

export async function* warm(): AsyncGenerator<Figure> {
  const small = await secondRunSeconds(5000);
  yield { label: 'A second run of six tasks, in 5,000 files', value: small, unit: 's' };
  const large = await secondRunSeconds(50_000);
  yield { label: 'The same in 50,000 files, against that', value: large / small, unit: 'times', atMost: 3 };
}
