import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Masker } from './masker';

test('output is masked the same however it is cut into events, and each event keeps its time', async () => {
  const secrets = ['abcabc', 'abcabcab+', 'ccccca'];
  const text = fc.array(fc.constantFrom(...secrets, 'a', 'abc', 'c', 'b+', ' ')).map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(text, fc.array(fc.nat(8)), async (whole, lengths) => {
      async function* cut() {
        let at = 0;
        for (const length of lengths) {
          yield length ? [length, 'o', whole.slice(at, at + length)] : [0, 'r', '80x24'];
          at += length;
        }
        yield [1, 'o', whole.slice(at)];
      }
      const events = [];
      for await (const event of new Masker(secrets).events(cut())) events.push(event);
      expect(events.flatMap(([, code, data]) => (code === 'o' ? data : [])).join('')).toBe(
        new Masker(secrets).text(whole),
      );
      expect(events.map(([interval]) => interval)).toEqual([...lengths, 1]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a secret is found when it is escaped or has several lines, and the journal's vocabulary is spared", () => {
  const masker = new Masker(['pa"ss/word', 'first-line\nsecond-line', 'workspace', 'on']);
  expect(masker.text('pa\\"ss/word pa%22ss%2Fword on first-line\r\nsecond-line')).toBe(
    '[masked] [masked] on [masked]\r\n[masked]',
  );
  expect(masker.json({ type: 'workspace-ready', text: 'workspace' })).toBe(
    '{"type":"workspace-ready","text":"[masked]"}',
  );
});

test('a stream holds back only what may begin a secret, and masks the rest of one that it had to release', () => {
  const stream = new Masker(['sk-123456']).stream();
  expect([stream.add('a task'), stream.held()]).toEqual(['a ta', 'sk']);
  expect([stream.add('s, s'), stream.release(), stream.release()]).toEqual(['sks, ', 's', '']);
  expect([stream.add('k-12'), stream.add('3456!')]).toEqual(['', '[masked]!']);
});

test('a secret is found when it is coloured in parts, clipped, or very long', () => {
  const long = 'x1'.repeat(40_000);
  const masker = new Masker(['sk-1234567890', long]);
  expect(masker.text('\x1b[1mok\x1b[m \x1b[31msk-\x1b[m\x1b[K1234567890')).toBe(
    '\x1b[1mok\x1b[m [masked]\x1b[31m\x1b[m\x1b[K',
  );
  expect(masker.clipped('the task… sk-1234567… sk-1234567')).toBe('the task… [masked]… sk-1234567');
  expect(masker.text(long)).not.toContain('x1');
});
