import { expect, test } from 'vitest';
import { harmless } from '../run/pulls/commit-message';
import { inertLine } from './inert';

test.each([harmless, (text) => inertLine(text, 200)])('no text closes an issue in Linear', (clean) => {
  expect(clean('Fixes ENG-12, ENG-13 and ops-4. See ENG-9 on UTF-8').replaceAll('\u200b', '_')).toBe(
    'Fixes ENG-_12, ENG-_13 and ops-_4. See ENG-9 on UTF-8',
  );
});
