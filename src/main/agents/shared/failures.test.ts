import { expect, test } from 'vitest';
import { failureOf } from './failures';

const agent = { title: 'An agent' };
const HOUR = 3_600_000;

test.each([
  [400, 'Your credit balance is too low to access the Anthropic API.'],
  [429, 'You exceeded your current quota, please check your plan and billing details.'],
  [429, '{"error":{"type":"insufficient_quota"}}'],
  [undefined, 'Quota exceeded. Check your plan and billing details.'],
  [undefined, 'unexpected status 402 Payment Required'],
  [undefined, 'Your workspace is out of credits. Add credits to continue.'],
  [401, 'Insufficient balance. Manage your billing here'],
  [429, 'Your prepayment credits are depleted.'],
  [429, 'Quota exceeded for metric: free_tier_requests, limit: 0\nPlease retry in 30s.'],
  [429, 'Your project has exceeded its monthly spending cap.'],
])('waiting does not help with %s "%s", whatever a header says', (status, message) => {
  expect(failureOf(agent, { status, message, resetsAt: Date.now() + 1000 }).kind).toBe('unpaid');
});

test.each([
  ['You have exhausted your capacity on this model. Your quota will reset after 2h30m0s.', 2.5],
  ['You exceeded your current quota, please check your plan and billing details. Please retry in 3600.2s.', 1],
  ['You have hit your usage limit. Try again in ~90 min.', 1.5],
  ['Rate limit reached. Try again in 1 day 2 hours.', 26],
])('"%s" is a limit for %s hours', (message, hours) => {
  const { kind, resetsAt } = failureOf(agent, { message });
  expect([kind, (resetsAt - Date.now()) / HOUR]).toEqual(['limited', expect.closeTo(hours, 2)]);
});

test('a limit can end at a stated date, or at midnight in California', () => {
  const dated = 'You have reached your specified API usage limits. You will regain access on 2031-01-01 at 00:00 UTC.';
  expect(failureOf(agent, { status: 400, message: dated }).resetsAt).toBe(Date.UTC(2031, 0, 1));
  const { resetsAt } = failureOf(agent, { message: 'You have exhausted your daily quota on this model.' });
  // An hour off on the two days when clocks change.
  expect(new Date(resetsAt + 2000).toLocaleTimeString('en-GB', { timeZone: 'America/Los_Angeles' })).toMatch(
    /^(23|00|01):00/,
  );
});
