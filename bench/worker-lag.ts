// How far a worker's terminal is behind: from an agent's line to that line in the engine's recording, which viewers read.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runFolders, start } from '../e2e/support/cli';
import { startTemporal } from '../e2e/support/temporal';
import { addRemote, startWorker } from '../e2e/support/workers';
import type { World } from '../e2e/support/world';
import { type Figure, inWorld, median } from './harness';
import { layered, projectOf, REPORT_DONE, runArguments } from './tasks';

const LINES = 100;
const LOOK_MS = 20;
const AGENT = `for n in $(seq ${LINES}); do echo "at $(date +%s%3N)."; sleep 0.1; done; echo made > made; ${REPORT_DONE}`;

/** When each line that has arrived was printed. */
function stampsIn(world: World): number[] {
  const casts = runFolders(world)
    .map((run) => join(run, 'sessions'))
    .filter(existsSync)
    .flatMap((jobs) => readdirSync(jobs).map((job) => join(jobs, job, 'terminal.cast')))
    .filter(existsSync);
  return casts.flatMap((cast) =>
    [...readFileSync(cast, 'utf8').matchAll(/at (\d{13})\./g)].map(([, at]) => Number(at)),
  );
}

async function lagsOf(world: World, address: string): Promise<number[]> {
  const { done } = start(world, [...runArguments(AGENT), '--workers', address]);
  const lags = new Map<number, number>();
  for (let ended: Awaited<typeof done> | undefined; !ended; ) {
    ended = await Promise.race([done, sleep(LOOK_MS, undefined)]);
    for (const stamp of stampsIn(world)) if (!lags.has(stamp)) lags.set(stamp, Date.now() - stamp);
  }
  const { code, output } = await done;
  assert.equal(code, 0, output.slice(-2000));
  assert.equal(lags.size, LINES);
  return [...lags.values()];
}

export async function* workerLag(): AsyncGenerator<Figure> {
  const lags = await inWorld(projectOf(layered(1, 1)), async (world) => {
    addRemote(world);
    const server = await startTemporal();
    try {
      const worker = await startWorker(world, server.address, 'one');
      return await lagsOf(world, server.address).finally(worker.kill);
    } finally {
      await server.stop();
    }
  });
  yield { label: "A worker's terminal is behind by, median", value: median(lags), unit: 'ms' };
  yield { label: 'The same, at worst', value: Math.max(...lags), unit: 'ms', atMost: 3000 };
}
