import { expect, test } from 'vitest';
import { followed } from '../../../../e2e/support/follow';
import { OpenCodeStream } from './stream';

const follow = (...events) => followed(new OpenCodeStream(), events);
const tokens = { input: 1, output: 2, reasoning: 30, cache: { read: 400, write: 5000 } };
const step = (id, cost) => ({ type: 'step_finish', part: { id, cost, tokens } });
const retry = (message, attempt) => ({
  type: 'session.status',
  isSubagent: false,
  status: { type: 'retry', message, attempt, next: Date.now() + 2000 },
});

test('each step is charged once, and a model without a price has no cost', () => {
  const { usage } = follow(step('a', 0.25), step('a', 0.25), step('b', 0.5));
  expect(usage).toEqual({ costUsd: 0.75, inputTokens: 10_802, outputTokens: 64 });
  expect(follow(step('a', 0)).usage.costUsd).toBeUndefined();
});

test('a short retry is left to OpenCode, unless a limit keeps coming back', () => {
  const retries = [retry('Rate limit exceeded', 1), retry('Rate limit exceeded', 3), retry('Internal error', 3)];
  expect(retries.map((event) => follow(event).failure?.kind)).toEqual([undefined, 'limited', undefined]);
});
