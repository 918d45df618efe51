// Whether the window answers, and holds nobody up, while it shows eight agents that print 1 MB/s each.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, type Page } from '@playwright/test';
import { journalOf, run, runFolders } from '../e2e/support/cli';
import type { World } from '../e2e/support/world';
import { button, chooseCommandAgent, openTab, release, runStatus, screenOf } from '../e2e/window/steps';
import { outputOf } from '../src/main/engine/playback';
import { type Figure, inWorld, median, percentile } from './harness';
import { inWindow } from './window';

const AGENTS = 8;
const TICK = { count: 750, lines: 200, ms: 20 };
/** With its line end, 100 bytes. */
const lineOf = (n: number): string =>
  `\x1b[36m${String(n).padStart(7)}\x1b[0m ${'All work and no play. '.repeat(4)}`.slice(0, 99);

const TASKS = Array.from({ length: AGENTS }, (_, n) => `  - { id: T${n + 1}, title: Print, depends_on: [T0] }\n`);
const FILES = {
  '.ralph-flow/shop/ralphflow.yaml': `name: shop
loops:
  work-loop: { prompt: prompt.md, items: tasks.yaml, multi_agent: { enabled: true, max_agents: ${AGENTS} }, stages: [work] }
`,
  '.ralph-flow/shop/prompt.md': 'Print.\n',
  '.ralph-flow/shop/tasks.yaml': `tasks:\n  - { id: T0, title: Plan, status: done }\n${TASKS.join('')}`,
};

/** It never makes up for a tick that ran over, so any time for which it is held up shows in its total. */
const PRINTER = `const fs = require('node:fs');
const lineOf = ${lineOf};
const began = performance.now();
for (let tick = 0; tick < ${TICK.count}; tick++) {
  const due = performance.now() + ${TICK.ms};
  fs.writeFileSync(1, Array.from({ length: ${TICK.lines} }, (_, n) => lineOf(tick * ${TICK.lines} + n) + '\\n').join(''));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.max(0, due - performance.now()));
}
fs.writeFileSync(process.env.NOTES + '/took-' + process.env.RALPH_ITEM, String(performance.now() - began));`;

/** From the moment that the system gave the click to the end of the frame that shows its tab. */
const TIME_CLICKS = `window.answers = [];
addEventListener('click', ({ timeStamp }) =>
  requestAnimationFrame(() => setTimeout(() => answers.push(performance.now() - timeStamp))), true)`;

function printer(world: World): string {
  world.write({ 'printer.cjs': PRINTER }, world.dir);
  return world.agent(
    `touch "$NOTES/ready-$RALPH_ITEM"; await_note go; node "${world.dir}/printer.cjs"; touch $RALPH_ITEM; finish`,
  );
}

const notesOf = (world: World, kind: string): string[] =>
  readdirSync(world.notes).filter((name) => name.startsWith(kind));
const meanTime = (world: World): number =>
  notesOf(world, 'took').reduce((sum, name) => sum + Number(world.note(name)), 0) / AGENTS;

async function releaseAll(world: World): Promise<void> {
  await expect.poll(() => notesOf(world, 'ready').length, { timeout: 60_000 }).toBe(AGENTS);
  release(world);
}

async function faultyRecordings(world: World): Promise<number> {
  const printed = Array.from({ length: TICK.count * TICK.lines }, (_, n) => `${lineOf(n)}\r\n`).join('');
  const turns = journalOf(world).filter(({ step }) => step?.kind === 'turn');
  assert.equal(turns.length, AGENTS);
  let faulty = 0;
  for (const { step } of turns) {
    let recorded = '';
    for await (const text of outputOf(join(String(runFolders(world)[0]), 'sessions', String(step.session))))
      recorded += text;
    if (recorded !== printed) faulty += 1;
  }
  return faulty;
}

async function clickUntilPrinted(page: Page, world: World): Promise<number[]> {
  const tabs = await Promise.all(['Tasks', 'Activity'].map((name) => page.getByRole('tab', { name }).boundingBox()));
  await page.evaluate(TIME_CLICKS);
  await releaseAll(world);
  for (let n = 0; notesOf(world, 'took').length === 0; n++) {
    const tab = tabs[n % tabs.length];
    assert(tab);
    await sleep(200);
    await page.mouse.click(tab.x + tab.width / 2, tab.y + tab.height / 2);
  }
  return page.evaluate<number[]>('answers');
}

export async function* watching(): AsyncGenerator<Figure> {
  const alone = await inWorld(FILES, async (world) => {
    const done = run(world, ['e2e', '-f', 'shop', '--agent-command', printer(world)]);
    await releaseAll(world);
    const { code, output } = await done;
    assert.equal(code, 0, output.slice(-2000));
    return meanTime(world);
  });
  yield { label: 'An agent prints 15 MB, with no window', value: alone / 1000, unit: 's' };

  yield* await inWorld(FILES, (world) =>
    inWindow(world, async ({ page, resize }) => {
      await resize(1360, 860);
      await chooseCommandAgent(page, printer(world));
      await openTab(page, 'shop');
      await button(page, 'Run all').click();
      await screenOf(page, `Terminal of agent-${AGENTS}`).waitFor();
      const answers = await clickUntilPrinted(page, world);
      await expect(runStatus(page)).toContainText('Done', { timeout: 60_000 });
      for (let slot = 1; slot <= AGENTS; slot++)
        await expect(screenOf(page, `Terminal of agent-${slot}`)).toContainText('no play');
      return [
        { label: 'In the window, against that', value: meanTime(world) / alone, unit: 'times', atMost: 1.2 },
        { label: `A click is answered, median of ${answers.length}`, value: median(answers), unit: 'ms' },
        { label: 'A click is answered, 95th percentile', value: percentile(answers, 0.95), unit: 'ms', atMost: 100 },
        { label: 'Recordings that differ from the output', value: await faultyRecordings(world), unit: '', atMost: 0 },
      ];
    }),
  );
}
