import { expect, test } from 'vitest';
import { timelineAxis } from './timelineAxis';

test('agents share one axis, and a running job reaches the present', () => {
  const { placeOf } = timelineAxis([{ startedAt: 1000, endedAt: 3000 }, { startedAt: 2000 }], 1000, 5000);
  expect([0, 1000, 2000, 3000, 5000, 9000].map(placeOf)).toEqual([0, 0, 0.25, 0.5, 1, 1]);
});

test('a night between two sittings does not squeeze the work out of sight, and can still be pointed at', () => {
  const night = 8 * 3_600_000;
  const work = [0, night].map((startedAt) => ({ startedAt, endedAt: startedAt + 2000 }));
  const { placeOf, momentAt } = timelineAxis(work, 0, night + 2000);
  expect([2000, night].map(placeOf)).toEqual([0.4, 0.6]);
  expect([0.2, 0.5, 0.8].map(momentAt)).toEqual([1000, night / 2 + 1000, night + 1000]);
});
