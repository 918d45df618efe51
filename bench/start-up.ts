// The app beside an empty Electron window. Playwright would add its own time to both, so a probe watches instead.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { NPM_SUM, root, type World } from '../e2e/support/world';
import { windowEnvironment } from '../e2e/window/app';
import { electronPath, isRoot } from '../scripts/machine.mjs';
import { listProcesses } from '../src/main/system/processes';
import { type Figure, inWorld, median } from './harness';

const ROUNDS = 9;
const SETTLE_MS = 3000;
const IDLE_MS = 60_000;
const MS_PER_TICK = 10;

const EMPTY_MAIN = `import { app, BrowserWindow } from 'electron';
app.whenReady().then(() => new BrowserWindow({ width: 1200, height: 860 }).loadFile('empty.html'));`;

/** Prints a line once a frame has been painted with a button of the wanted name. */
const PROBE = `require('electron').app.once('web-contents-created', (_event, page) => page.once('dom-ready', async () => {
  await page.executeJavaScript(\`(async () => {
    const isThere = () => [...document.querySelectorAll('button')].some((each) => each.textContent.startsWith('\${process.env.BUTTON}'));
    while (!isThere()) await new Promise((resolve) => setTimeout(resolve, 5));
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  })()\`);
  console.log('usable');
}));`;

/** The folder of an app that runs the probe, then `main`. */
function probed(world: World, name: string, main: string): string {
  const files = {
    'package.json': JSON.stringify({ name, main: 'main.mjs' }),
    'main.mjs': `import './probe.cjs';\n${main}`,
    'probe.cjs': PROBE,
    'empty.html': '<!doctype html><button>Empty</button>',
  };
  world.write(files, join(world.dir, name));
  return join(world.dir, name);
}

interface Started {
  ms: number;
  /** The sum of a figure over its processes. */
  total(file: string, figure: (text: string) => number): number;
}

async function started<T>(
  world: World,
  args: string[],
  button: string,
  work: (app: Started) => Promise<T>,
): Promise<T> {
  const flags = isRoot ? ['--no-sandbox'] : [];
  const env = windowEnvironment(world, { BUTTON: button });
  const began = performance.now();
  const child = spawn(String(electronPath()), [...flags, ...args], {
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(child, 'exit');
  try {
    const lines = createInterface({ input: child.stdout });
    await once(lines, 'line', { signal: AbortSignal.timeout(30_000) });
    const ms = performance.now() - began;
    await sleep(SETTLE_MS);
    const total: Started['total'] = (file, figure) =>
      listProcesses()
        .filter(({ group }) => group === child.pid)
        .reduce((sum, { pid }) => sum + figure(readFileSync(`/proc/${pid}/${file}`, 'utf8')), 0);
    return await work({ ms, total });
  } finally {
    child.kill();
    await exited;
  }
}

async function footprintOf({ ms, total }: Started): Promise<{ ms: number; mib: number }> {
  // Pages that several processes share count once.
  return { ms, mib: total('smaps_rollup', (text) => Number(/^Pss:\s*(\d+)/m.exec(text)?.[1]) / 1024) };
}

async function idleShareOf({ total }: Started): Promise<number> {
  // Its own time in user and kernel mode, and that of children that have ended.
  const ticksIn = (stat: string): number =>
    stat
      .slice(stat.lastIndexOf(')') + 2)
      .split(' ')
      .slice(11, 15)
      .reduce((sum, field) => sum + Number(field), 0);
  await sleep(SETTLE_MS);
  const before = total('stat', ticksIn);
  await sleep(IDLE_MS);
  return ((total('stat', ticksIn) - before) * MS_PER_TICK * 100) / IDLE_MS;
}

export async function* startUp(): AsyncGenerator<Figure> {
  yield* await inWorld(NPM_SUM, async (world) => {
    const emptyApp = probed(world, 'empty', EMPTY_MAIN);
    const ourApp = probed(world, 'ours', `import ${JSON.stringify(join(root, 'out', 'main', 'index.js'))};`);
    const idle = await started(world, [ourApp, world.project], 'Run', idleShareOf);
    // Home is usable once it lists that project, which takes an answer from the engine.
    const rounds = [];
    while (rounds.length < ROUNDS) {
      const empty = await started(world, [emptyApp], 'Empty', footprintOf);
      rounds.push({ empty, home: await started(world, [ourApp], basename(world.project), footprintOf) });
    }
    const [emptyMs, emptyMiB] = [
      median(rounds.map(({ empty }) => empty.ms)),
      median(rounds.map(({ empty }) => empty.mib)),
    ];
    const [homeMs, homeMiB] = [median(rounds.map(({ home }) => home.ms)), median(rounds.map(({ home }) => home.mib))];
    return [
      { label: 'An empty window is painted', value: emptyMs, unit: 'ms' },
      { label: 'Home is usable, against that', value: homeMs / emptyMs, unit: 'times', atMost: 1.5 },
      { label: "The empty window's memory", value: emptyMiB, unit: 'MiB' },
      { label: "Home's memory, against that", value: homeMiB / emptyMiB, unit: 'times', atMost: 1.5 },
      { label: 'An idle project, of one core', value: idle, unit: '%', atMost: 1 },
    ];
  });
}
