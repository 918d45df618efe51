import { expect, test } from 'vitest';
import { loadPricing } from './prices';

const pricing = await loadPricing();
const priceOf = (model) => pricing(model, { input: 1000, output: 50 });

test.each([
  ['anthropic/claude-sonnet-4-5', 'claude-sonnet-4-5'],
  ['us.anthropic.claude-sonnet-4-5-20250929-v1:0', 'claude-sonnet-4-5'],
  ['claude-opus-5-6[1m]', 'claude-opus-5-5'],
  ['gpt-6.3-astra', 'gpt-6-astra'],
])('%s is priced as %s', (model, known) => {
  expect(priceOf(known)).toBeGreaterThan(0);
  expect(priceOf(model)).toBe(priceOf(known));
});

test.each(['scripted-model', 'auto', 'gpt-99.1', 'qwen-of-our-own-2.5'])('%s has no price', (model) => {
  expect(priceOf(model)).toBeUndefined();
});
