// Opening a two-hour run as a replay and seeking in it, with 100 MB of recordings and with ten times that.
import assert from 'node:assert/strict';
import { closeSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { runFolders } from '../e2e/support/cli';
import type { World } from '../e2e/support/world';
import { openTab } from '../e2e/window/steps';
import type { Job, RunState } from '../src/core/run/state';
import { jobFolder } from '../src/main/engine/context';
import { JournalReader, journalPath } from '../src/main/engine/journal';
import { castPath } from '../src/main/engine/recorder';
import { seal, storedIndex } from '../src/main/engine/replay/stored-index';
import { type Figure, inWorld, median, percentile } from './harness';
import { landAll, layered, projectOf } from './tasks';
import { inWindow } from './window';

const GRAPH = layered(40, 4);
const RUN_MS = 2 * 60 * 60_000;
const SEEKS = 40;
const GIVE_UP_MS = 10_000;

/** Runs `action` in the page, and gives the time until `isDone` holds and a frame is painted of which `isRight` does. */
function timed(page: Page, action: string, isDone: string, isRight = 'true'): Promise<number> {
  return page.evaluate(`(async () => {
    const began = performance.now();
    ${action};
    do await new Promise(requestAnimationFrame); while (!(${isDone}));
    await new Promise((resolve) => setTimeout(resolve));
    while (!(${isRight}) && performance.now() - began < ${GIVE_UP_MS})
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - began;
  })()`);
}

const IS_DRAWN = `document.querySelector('.replay-bar') && !document.querySelector('.job-screen [aria-busy=true]')`;

function stretchJournal(folder: string): RunState {
  const events = new JournalReader(folder).next();
  const [first, last] = [Number(events[0]?.at), Number(events.at(-1)?.at)];
  const lines = events.map((event) =>
    JSON.stringify({ ...event, at: Math.round(first - RUN_MS + ((event.at - first) * RUN_MS) / (last - first)) }),
  );
  const [header] = readFileSync(journalPath(folder), 'utf8').split('\n');
  writeFileSync(journalPath(folder), `${[header, ...lines].join('\n')}\n`);
  return new JournalReader(folder).fold();
}

/** Every other turn redraws a full screen, and the rest scroll coloured lines. Each event tells its moment. */
function record(folder: string, { id, startedAt, endedAt = startedAt }: Job, isPainted: boolean, bytes: number): void {
  const textAt = (ms: number): string =>
    Array.from({ length: 28 }, (_, row) => {
      const line = `\x1b[3${(row % 6) + 1}m#${id}\x1b[0m at ${ms} ms ${'all work and no play '.repeat(2)}`;
      return isPainted ? `\x1b[${row + 1};1H${line}\x1b[K` : `${line}\r\n`;
    }).join('');
  const count = Math.ceil(bytes / JSON.stringify(textAt(0)).length);
  const timeOf = (n: number): number => Math.floor((n * (endedAt - startedAt)) / count);
  rmSync(`${castPath(folder)}.gz`, { force: true });
  const file = openSync(castPath(folder), 'w');
  writeFileSync(file, `${JSON.stringify({ version: 3, term: { cols: 100, rows: 30 } })}\n`);
  for (let n = 0; n < count; n++)
    writeFileSync(
      file,
      `${JSON.stringify([(timeOf(n) - timeOf(Math.max(0, n - 1))) / 1000, 'o', textAt(timeOf(n))])}\n`,
    );
  writeFileSync(file, '[0,"x","0"]\n');
  closeSync(file);
}

async function measure(world: World, state: RunState, megabytes: number): Promise<{ open: number; seeks: number[] }> {
  const turns = state.jobs.filter(({ kind }) => kind === 'turn');
  for (const [position, turn] of turns.entries()) {
    const folder = jobFolder(String(runFolders(world)[0]), turn.id);
    record(folder, turn, position % 2 === 0, (megabytes * 1e6) / turns.length);
    await seal(folder);
    assert.ok(storedIndex(folder));
  }
  return inWindow(world, async ({ page }) => {
    await openTab(page, 'Runs');
    await page.locator('.run-row').waitFor();
    const replayButton = `[...document.querySelectorAll('button')].find((each) => each.textContent === 'Replay')`;
    const open =
      (await timed(page, `document.querySelector('.run-row').click()`, replayButton)) +
      (await timed(page, `${replayButton}.click()`, IS_DRAWN));
    await page.keyboard.press('k');

    const seeks: number[] = [];
    for (let n = 1; n <= SEEKS; n++) {
      const turn = turns[(n * 17) % turns.length] as Job;
      const ms = Math.floor((Number(turn.endedAt) - turn.startedAt) * (0.1 + ((n * 0.37) % 0.8)));
      const drag = `const input = document.querySelector('[aria-label=Playhead]');
        Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value').set.call(input, ${turn.startedAt + ms - state.startedAt});
        input.dispatchEvent(new Event('input', { bubbles: true }))`;
      const screen = `document.querySelector('[aria-label="Terminal of agent-${turn.slot}"] .xterm-rows')?.textContent`;
      const isRight = `Math.abs(${ms} - ${new RegExp(`#${turn.id}\\sat\\s(\\d+)\\sms[^#]*$`)}.exec(${screen})?.[1]) < 5000`;
      seeks.push(await timed(page, drag, IS_DRAWN, isRight));
      await expect.poll(() => page.evaluate(`${isRight} || ${screen}`)).toBe(true);
    }
    return { open, seeks };
  });
}

export async function* replay(): AsyncGenerator<Figure> {
  yield* await inWorld(projectOf(GRAPH), async (world) => {
    await landAll(world, GRAPH, 'sleep 0.5');
    const state = stretchJournal(String(runFolders(world)[0]));
    const [small, large] = [await measure(world, state, 100), await measure(world, state, 1000)];
    const [slowest, slowestLarge] = [percentile(small.seeks, 1), percentile(large.seeks, 1)];
    return [
      { label: '100 MB: opening', value: small.open, unit: 'ms', atMost: 1000 },
      { label: '100 MB: the median seek', value: median(small.seeks), unit: 'ms' },
      { label: '100 MB: the slowest seek', value: slowest, unit: 'ms', atMost: 200 },
      { label: '1,000 MB: opening, against 100 MB', value: large.open / small.open, unit: 'times', atMost: 2 },
      { label: '1,000 MB: the median seek', value: median(large.seeks), unit: 'ms' },
      { label: '1,000 MB: the slowest seek, against 100 MB', value: slowestLarge / slowest, unit: 'times', atMost: 2 },
    ];
  });
}
