import { expect, test } from 'vitest';
import { followed, nowhere } from '../../../../e2e/support/follow';
import { CodexStream } from './stream';
import { ThreadLog } from './thread-log';

const follow = (...events) => followed(new CodexStream(new ThreadLog(nowhere)), events);
const failed = (message) => ({ type: 'turn.failed', error: { message } });
const retry = (reason) => ({ type: 'error', message: `Reconnecting... 1/5 (${reason})` });

test.each([
  ['try again at 6:41 PM.', new Date().setHours(18, 42, 0, 0)],
  ['try again at Jan 3rd, 2027 12:05 AM.', new Date(2027, 0, 3, 0, 6).getTime()],
  ['try again later.', undefined],
])('the end of a usage limit that says "%s"', (words, resetsAt) => {
  const { failure } = follow(failed(`You’ve hit your usage limit. Buy credits or ${words}`));
  expect(failure).toMatchObject({ kind: 'limited', resetsAt });
});

test('a retry that succeeds is no failure, and a number in an address is no status', () => {
  const refusal = retry('unexpected status 401 Unauthorized');
  const answer = { type: 'item.completed', item: { type: 'agent_message', text: 'Done' } };
  expect(follow(refusal, answer, refusal, answer)).toMatchObject({ isHopeless: false, failure: undefined });
  expect(follow(failed('unexpected status 503, url: http://localhost:4291/401')).failure.kind).toBe('crash');
});

test.each([
  ['gpt-5', 0.00175],
  ['a-model-of-our-own', undefined],
])('with no log, the tokens of %s are priced at the end', (model, costUsd) => {
  const completed = { type: 'turn.completed', usage: { input_tokens: 1000, output_tokens: 50 } };
  const { usage } = followed(new CodexStream(new ThreadLog(nowhere), model), [completed]);
  expect(usage).toMatchObject({ costUsd, inputTokens: 1000, isEstimate: costUsd && true });
});
