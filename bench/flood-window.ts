// Whether the window still answers while it shows an agent that prints 200 MB.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { chooseCommandAgent, release, runStatus, runTask, screenOf } from '../e2e/window/steps';
import { peakMiB } from './engine';
import { bytesLost, FLOOD } from './flood';
import { type Figure, inWorld, percentile } from './harness';
import { frameTimes, inWindow } from './window';

export async function* floodWindow(): AsyncGenerator<Figure> {
  yield* await inWorld({}, (world) =>
    inWindow(world, async ({ page, electron }) => {
      const pid = await electron.evaluate(() => process.pid);
      const peak = (): number => peakMiB(readFileSync(`/proc/${pid}/status`, 'utf8'));
      await chooseCommandAgent(page, world.agent(`await_note go; ${FLOOD}; touch "$NOTES/printed" made; finish`));
      await runTask(page);
      await screenOf(page).waitFor();
      const calm = peak();

      const answers: number[] = [];
      const frames = await frameTimes(page, async () => {
        release(world);
        while (!existsSync(join(world.notes, 'printed'))) {
          // Input reaches the page through the main process, so this waits for the engine too.
          const began = performance.now();
          await page.keyboard.press('Shift');
          await page.evaluate(() => new Promise(requestAnimationFrame));
          answers.push(performance.now() - began);
        }
      });
      await expect(runStatus(page)).toContainText('Done', { timeout: 60_000 });
      await expect(screenOf(page)).toContainText('All work');
      return [
        {
          label: 'From a key to the next frame, 95th percentile',
          value: percentile(answers, 0.95),
          unit: 'ms',
          atMost: 100,
        },
        { label: 'The longest frame', value: percentile(frames, 1), unit: 'ms', atMost: 250 },
        { label: "Electron's main process before the flood", value: calm, unit: 'MiB' },
        { label: 'What the flood adds to its peak', value: peak() - calm, unit: 'MiB' },
        { label: 'Missing from the recording', value: await bytesLost(world), unit: 'bytes', atMost: 0 },
      ];
    }),
  );
}
