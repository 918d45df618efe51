// `status` in a project with many past runs, which are copies of one real run.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { runFolders } from '../e2e/support/cli';
import { costOf } from './engine';
import { type Figure, inWorld, medianOf } from './harness';

function statusMs(count: number): Promise<number> {
  return inWorld({}, async (world) => {
    await costOf(world, ['init', '-t', 'verified-task']);
    const agent = world.agent('touch made; finish');
    await costOf(world, ['loop', 'Make it', '--agent-command', agent, '--verify-command', 'true']);
    const [original = ''] = runFolders(world);
    for (let copy = 1; copy < count; copy += 1) {
      const id = `20200101-000000-${copy.toString(16).padStart(4, '0')}`;
      for (const name of ['journal.jsonl', 'summary.json']) {
        const path = join(dirname(original), id, name);
        cpSync(join(original, name), path);
        writeFileSync(path, readFileSync(path, 'utf8').replaceAll(basename(original), id));
      }
    }
    return medianOf(5, async () => (await costOf(world, ['status'])).wallMs);
  });
}

export async function* listing(): AsyncGenerator<Figure> {
  const [few, many] = [await statusMs(100), await statusMs(1000)];
  yield { label: 'status with 100 past runs', value: few, unit: 'ms' };
  yield { label: 'status with 1,000, against 100', value: many / few, unit: 'times', atMost: 2 };
}
