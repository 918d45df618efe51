// Runs on Temporal workers: how near they come to the ideal, and what each task and each waiting agent costs.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { closeSync, openSync, readdirSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startTemporal } from '../e2e/support/temporal';
import { addRemote, startWorker } from '../e2e/support/workers';
import type { World } from '../e2e/support/world';
import { LIMITS } from '../src/core/limits';
import { treeCpuMs } from './engine';
import { type Figure, inWorld } from './harness';
import { landAll, layered, projectOf } from './tasks';

const TASKS = 64;
const SLOTS = 4;
const IDLE_MS = 5000;

interface Fleet {
  world: World;
  flags: string[];
  /** CPU time so far, with that of their git, agents and checks. */
  used(): { workers: number; server: number };
}

function withFleet<T>(tasks: number, count: number, slots: number, work: (fleet: Fleet) => Promise<T>): Promise<T> {
  return inWorld(projectOf(layered(tasks, tasks), count * slots), async (world) => {
    addRemote(world);
    const server = await startTemporal();
    const starting = Array.from({ length: count }, (_, at) => startWorker(world, server.address, `w${at}`, { slots }));
    try {
      const workers = await Promise.all(starting);
      const cpuOf = (pid?: number): number => treeCpuMs(readFileSync(`/proc/${pid}/stat`, 'utf8'));
      const used = () => ({
        workers: workers.reduce((sum, { child }) => sum + cpuOf(child.pid), 0),
        server: cpuOf(server.pid()),
      });
      return await work({ world, flags: ['--workers', server.address], used });
    } finally {
      await Promise.allSettled(starting.map(async (worker) => (await worker).kill()));
      await server.stop();
    }
  });
}

function timed(workers: number) {
  return withFleet(TASKS, workers, SLOTS, async ({ world, flags, used }) => {
    const before = used();
    const cost = await landAll(world, layered(TASKS, TASKS), 'sleep 5', 'sleep 2', { flags });
    const after = used();
    return { ...cost, workersMs: after.workers - before.workers, serverMs: after.server - before.server };
  });
}

export async function* fleet(): AsyncGenerator<Figure> {
  const four = await timed(4);
  const ideal = (TASKS * 7000) / (4 * SLOTS);
  yield {
    label: '64 tasks on 4 workers, against the ideal 28 s',
    value: four.wallMs / ideal,
    unit: 'times',
    atMost: 1.4,
  };
  yield { label: "CPU for each task: the engine's own", value: four.cpuMs / TASKS, unit: 'ms' };
  yield { label: 'The same with its git', value: four.treeCpuMs / TASKS, unit: 'ms' };
  yield { label: 'The workers, with their git', value: four.workersMs / TASKS, unit: 'ms' };
  yield { label: 'The server', value: four.serverMs / TASKS, unit: 'ms' };
  const one = await timed(1);
  yield { label: 'Speed on 4 workers, against 1', value: one.wallMs / four.wallMs, unit: 'times', atLeast: 3 };
}

/** As many agents as a run may have. None ends before all have begun and have waited for a while. */
export async function* crowd(): AsyncGenerator<Figure> {
  const count = LIMITS.agents;
  yield* await withFleet(count, 4, count / 4, async ({ world, flags, used }): Promise<Figure[]> => {
    const gate = join(world.notes, 'gate');
    execFileSync('mkfifo', [gate]);
    const opened = openSync(gate, 'r+');
    const idle = { engine: 0, server: 0, endedAt: 0 };
    const during = async (pid: number, signal: AbortSignal): Promise<void> => {
      const began = () => readdirSync(world.notes).filter((name) => name.startsWith('began-')).length;
      while (began() < count) await sleep(250, undefined, { signal });
      const engine = () => treeCpuMs(readFileSync(`/proc/${pid}/stat`, 'utf8'));
      await sleep(IDLE_MS);
      const before = { engine: engine(), ...used() };
      await sleep(IDLE_MS);
      Object.assign(idle, { engine: engine() - before.engine, server: used().server - before.server });
      idle.endedAt = performance.now();
      writeSync(opened, '\n'.repeat(count));
    };
    const wait = 'touch "$NOTES/began-$RALPH_ITEM"; read -r _ < "$NOTES/gate"';
    const cost = await landAll(world, layered(count, count), wait, 'true', { flags, during }).finally(() =>
      closeSync(opened),
    );
    assert.ok(idle.endedAt);
    const perAgent = (ms: number): number => (ms / IDLE_MS / count) * 1000;
    return [
      { label: `With ${count} agents at work: the engine's peak memory`, value: cost.peakMiB, unit: 'MiB' },
      { label: "The engine's CPU each second, for each agent", value: perAgent(idle.engine), unit: 'ms' },
      { label: "The server's", value: perAgent(idle.server), unit: 'ms' },
      { label: 'Checking and landing, for each task', value: (performance.now() - idle.endedAt) / count, unit: 'ms' },
      { label: "The engine's CPU with its git, for each task", value: cost.treeCpuMs / count, unit: 'ms' },
    ];
  });
}
