import { expect, test } from 'vitest';
import { innerPath, outcomeSchema } from './outcomes';
import { holdsOnWorkers } from './placement';

test('no path from another computer leaves its folder or enters its repository', () => {
  const isTaken = (path) => innerPath.safeParse(path).success;
  const outside = ['', '/etc/passwd', '../a', 'a/../../b', 'a/..', 'a\\..\\b', 'C:a', '.git/hooks/a', './.GIT/config'];
  expect(outside.filter(isTaken)).toEqual([]);
  expect(['a', 'a/b..c', '.gitignore', 'vendor/lib/.git/HEAD', 'nested/'].every(isTaken)).toBe(true);
});

test('a worker cannot land work, rule on it, or have a command run here', () => {
  const extras = { setup: 'make', ruling: { run: {} }, item: 'other', work: { base: 'a' } };
  expect(outcomeSchema.parse({ type: 'turn-ended', tools: {}, ...extras })).toEqual({ type: 'turn-ended', tools: {} });
  expect(outcomeSchema.safeParse({ type: 'landed', landing: {} }).success).toBe(false);
  const refund = { costUsd: -1, inputTokens: 0, outputTokens: 0 };
  expect(outcomeSchema.safeParse({ type: 'step-interrupted', usage: refund }).success).toBe(false);
});

test('of what a run allows, only other computers hold on a worker', () => {
  const hosts = ['example.com', 'localhost:22', '127.0.0.1', '[::1]:80', '*'].map((what) => ({ kind: 'host', what }));
  const others = ['port', 'write', 'read', 'variable', 'sockets', 'network'].map((kind) => ({ kind, what: 'a' }));
  expect([...hosts, ...others].filter(holdsOnWorkers)).toEqual([{ kind: 'host', what: 'example.com' }]);
});
