import { expect, test } from 'vitest';
import { mentionsIn } from './mentions';

test('paths are found in a sentence, without its punctuation or a line number', () => {
  const text =
    'Keep `docs/my notes.md`, `a.js:3` or **src/b.ts:12**? See https://x.org/y (and .env), 1.5 of bin/run. Or a.js.';
  expect(mentionsIn(text)).toEqual(['docs/my notes.md', 'a.js', 'src/b.ts', '.env', 'bin/run']);
});
