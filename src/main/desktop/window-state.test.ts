import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeWorld } from '../../../e2e/support/make-world';
import { readWindowState, writeWindowState } from './window-state';

const LAPTOP = { x: 0, y: 0, width: 1440, height: 900 };
const MONITOR = { x: -2560, y: 0, width: 2560, height: 1440 };

test('a position is kept while its screen is there, and dropped once it is gone', () => {
  const file = join(makeWorld({}, { git: false }).data, 'window.json');
  const state = { bounds: { x: -2400, y: 40, width: 2000, height: 800 }, maximized: true };
  writeWindowState(file, state);
  expect(readWindowState(file, [LAPTOP, MONITOR])).toEqual(state);
  expect(readWindowState(file, [LAPTOP])).toEqual({ bounds: { width: 1440, height: 800 }, maximized: true });
});

test('a damaged, newer or missing file is passed over', () => {
  const newer = JSON.stringify({ version: 2, bounds: LAPTOP, maximized: false });
  const withBounds = (odd) => JSON.stringify({ version: 1, bounds: { ...LAPTOP, ...odd }, maximized: false });
  const files = {
    damaged: '{"version":1,',
    newer,
    empty: '{"version":1}',
    flat: withBounds({ height: 0 }),
    vast: withBounds({ width: 2 ** 40 }),
    worded: withBounds({ x: '0' }),
  };
  const world = makeWorld(files, { git: false });
  for (const name of [...Object.keys(files), 'missing']) {
    expect(readWindowState(join(world.project, name), [LAPTOP])).toBeUndefined();
  }
});
