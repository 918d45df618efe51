import { expect, test } from 'vitest';
import { followed, nowhere } from '../../../../e2e/support/follow';
import { ChatLog } from './chats';
import { GeminiStream } from './stream';

const follow = (lines, exitCode) => followed(new GeminiStream(new ChatLog(nowhere)), lines, { exitCode });
const failureAfter = (message, exitCode) =>
  follow([{ type: 'result', status: 'error', error: { type: 'Error', message } }], exitCode).failure;

test('a used-up quota is a limit until the time that it states', () => {
  const failure = failureAfter('[API Error: You have exhausted your capacity.\nSuggested retry after 7200s.]', 173);
  expect(failure).toMatchObject({ kind: 'limited', resetsAt: expect.closeTo(Date.now() + 7_200_000, -5) });
});

test('a wrong key is told from other bad requests, which exit alike', () => {
  expect(failureAfter('[API Error: API key not valid. Please pass a valid API key.]', 144)?.kind).toBe('signed-out');
  expect(failureAfter('[API Error: No such field]', 144)).toEqual({
    kind: 'crash',
    message: 'Gemini CLI stopped: No such field',
  });
});

test('pieces of a message are drawn as one, and an answer after a retry clears the failure', () => {
  const piece = (content: string) => JSON.stringify({ type: 'message', role: 'assistant', content, delta: true });
  const lines = [
    'Attempt 1 failed with status 429. Retrying with backoff...',
    '    at retry (a.js)',
    piece('All d'),
    piece('one.'),
  ];
  const { drawn: story, ...report } = follow([...lines, '{"type":"result"}']);
  expect(story).toMatch(/status 429.*All done\./s);
  expect(story).not.toContain('a.js');
  expect(report).toMatchObject({ finalMessage: 'All done.', failure: undefined });
});

test('a retry that is told over several lines is a limit with its stated end', () => {
  const { failure, isHopeless } = follow([
    'Attempt 1 failed: You exceeded your current quota, please check your plan and billing details.',
    '* Quota exceeded for metric: requests, limit: 2',
    'Please retry in 200.5s.. Retrying after 201000ms...',
  ]);
  expect([failure.kind, failure.resetsAt, isHopeless]).toEqual([
    'limited',
    expect.closeTo(Date.now() + 200_500, -4),
    true,
  ]);
});
