import { readFileSync } from 'node:fs';
import { test as base, expect, type Page } from '@playwright/test';
import { hasDisplay } from '../../scripts/machine.mjs';
import { sweep } from '../support/sweep';
import { World } from '../support/world';
import { type App, type LaunchOptions, launch } from './app';
import { openDisplay } from './display';

export { expect };

const AXE = readFileSync(new URL(import.meta.resolve('axe-core/axe.min.js')), 'utf8');
const SMALLEST = { width: 1024, height: 680, deviceScaleFactor: 0, mobile: false };
/** The themes differ only in colour, so the other rules run once, in the light one. */
const RULES = { dark: ['color-contrast', 'link-in-text-block'], light: undefined };
export const BOTH_THEMES = ['dark', 'light'];
const THEMES = sweep({ full: BOTH_THEMES, sample: ['light'] });

interface Fixtures {
  /** Makes a world that is removed after the test. */
  makeWorld: (...args: ConstructorParameters<typeof World>) => World;
  /** Starts an app that is closed after the test, which fails if the page logged an error. */
  start: (world: World, options?: LaunchOptions) => Promise<App>;
}

export const test = base.extend<Fixtures, { display: undefined }>({
  display: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use, { parallelIndex }) => {
      const close = hasDisplay() ? undefined : await openDisplay(parallelIndex);
      await use(undefined);
      await close?.();
    },
    { scope: 'worker', auto: true },
  ],
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  makeWorld: async ({}, use) => {
    const worlds: World[] = [];
    await use((...args) => {
      const world = new World(...args);
      worlds.push(world);
      return world;
    });
    for (const world of worlds) world.dispose();
  },
  // It names makeWorld so that the apps close before their worlds are removed.
  start: async ({ makeWorld: _ }, use) => {
    const apps: App[] = [];
    await use(async (world, options) => {
      const app = await launch(world, options);
      apps.push(app);
      return app;
    });
    for (const app of apps) await app.close();
    expect(apps.flatMap((app) => app.errors)).toEqual([]);
  },
});

/** In each theme, axe finds nothing serious on the screen; and nothing on it overflows the smallest window. */
export async function expectPresentable(page: Page, themes = THEMES) {
  if (await page.evaluate(() => !('axe' in window))) await page.evaluate(AXE);
  for (const colorScheme of themes) {
    await page.emulateMedia({ colorScheme });
    // With reduced motion nothing fades, but terminals and editors take their new colours in the next frame.
    await page.evaluate(nextFrames);
    const violations = await page.evaluate(
      async (rules) => (await window.axe.run({ runOnly: rules, resultTypes: ['violations'] })).violations,
      RULES[colorScheme],
    );
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
    expect(serious, `axe, ${colorScheme} theme`).toEqual([]);
  }
  const session = await page.context().newCDPSession(page);
  const size = () => page.evaluate(() => [innerWidth, innerHeight]);
  const before = await size();
  await session.send('Emulation.setDeviceMetricsOverride', SMALLEST);
  await expect.poll(size).toEqual([SMALLEST.width, SMALLEST.height]);
  // Panes take a frame or two to follow the window.
  await expect.poll(() => page.evaluate(findOverflow)).toEqual([]);
  await session.send('Emulation.clearDeviceMetricsOverride');
  await expect.poll(size).toEqual(before);
  await page.evaluate(nextFrames);
}

const nextFrames = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));

/** Boxes whose content is wider than they are, other than by an ellipsis or on a canvas that pans. */
function findOverflow() {
  const { scrollHeight, clientHeight } = document.documentElement;
  const wide = [...document.querySelectorAll('html, body *')].filter(
    (element) =>
      element.clientWidth > 1 &&
      element.scrollWidth > element.clientWidth + 1 &&
      getComputedStyle(element).textOverflow !== 'ellipsis' &&
      !element.closest('.react-flow, .xterm, .monaco-editor, input, select, svg'),
  );
  return [...(scrollHeight > clientHeight ? ['the page'] : []), ...wide.map((each) => each.outerHTML.slice(0, 160))];
}
