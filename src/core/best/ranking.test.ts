import { expect, test } from 'vitest';
import { blankProof } from '../proof/proof';
import { propose } from './ranking';

const result = (run, { level = 'proven', lines = 10, spend = { costUsd: 1 }, ms = 1000, flaky = [] } = {}) => ({
  run,
  proofs: [level].flat().map((each) => ({ ...blankProof(each), flaky })),
  size: lines === null ? undefined : { files: 1, added: lines, removed: 0 },
  spend,
  elapsedMs: ms,
});

test.each([
  [{ lines: 900, spend: { costUsd: 9 } }, { level: 'checked', lines: 1 }, 'the only one that is proven'],
  [{ lines: 900 }, { level: ['proven', 'checked'] }, 'the only one that is proven'],
  [{ level: 'checked', lines: 900 }, { level: 'unchecked', lines: 1 }, 'so look it over'],
  [{ lines: 900 }, { flaky: ['adds'] }, 'fewer of its tests were flaky'],
  [{ lines: 4, spend: { costUsd: 9 } }, {}, '4 against 10'],
  [{ lines: 900 }, { lines: null }, 'the size of the next is unknown'],
  [{ spend: { costUsd: 0.5 }, ms: 9000 }, {}, '$0.50 against $1.00'],
  [{ spend: { costUsd: 9 }, ms: 9000 }, { spend: {} }, 'its cost is known'],
  [{ spend: { costUsd: 9 }, ms: 9000 }, { spend: { costUsd: 0.1, partial: true } }, 'its cost is known'],
  [{ spend: {}, ms: 10 }, { spend: {} }, 'less time'],
])('%j is proposed over %j, in either order', (better, worse, reason) => {
  const results = [result('better', better), result('worse', worse)];
  for (const order of [results, results.toReversed()])
    expect(propose(order)).toEqual({ run: 'better', reason: expect.stringContaining(reason) });
});

test('work that is not verified is never proposed, and of equals the first is', () => {
  const levels = ['unchecked', 'unchanged', [], ['proven', 'unchecked']];
  expect(propose(levels.map((level) => result('any', { level })))).toBeUndefined();
  expect(propose([result('first'), result('second')]).run).toBe('first');
});
