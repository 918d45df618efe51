import { expect, test } from 'vitest';
import { conventional } from './commit-message';

test.each([
  ['feat(api)!: drop v1', 'feat(api)!: drop v1'],
  ['FIX:Handle URLs.\r\nThey broke.', 'fix: handle URLs\n\nThey broke.'],
  ['API keys: rotate them', 'chore: API keys: rotate them'],
  [`docs: ${'word '.repeat(20)}end`, `docs: ${'word '.repeat(13).trim()}\n\ndocs: ${'word '.repeat(20)}end`],
])('%j is made a conventional message', (written, expected) => expect(conventional(written)).toBe(expected));
