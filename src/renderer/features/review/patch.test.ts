import { expect, test } from 'vitest';
import { filesOf, sizeWords } from './patch';

const patch = [
  'diff --git a/my b/c.txt b/my b/c.txt',
  '--- a/my b/c.txt\t',
  '+++ b/my b/c.txt\t',
  '@@ -1,2 +1,2 @@',
  ' same',
  '--- was a rule',
  '+diff --git a/x b/x',
  '@@ -9 +9,2 @@ heading',
  ' nine',
  '+ten\r',
  '\\ No newline at end of file',
  'diff --git "a/tab\\t.png" "b/tab\\t.png"',
  'new file mode 100644',
  'Binary files /dev/null and "b/tab\\t.png" differ',
  'diff --git a/old b/newer',
  'rename from old',
  'rename to newer',
  '',
].join('\n');

test('each line has its number, whatever it or its file is called', () => {
  const files = filesOf({ patch, cut: false });
  expect(files.map(({ path, kind }) => `${kind} ${path}`)).toEqual([
    'edited my b/c.txt',
    'added tab\t.png',
    'moved newer',
  ]);
  expect(files[0].lines.map(({ kind, number, text }) => `${kind} ${number} ${text}`)).toEqual([
    'same 1 same',
    'removed 2 -- was a rule',
    'added 2 diff --git a/x b/x',
    'same 9 nine',
    'added 10 ten',
  ]);
  expect(sizeWords(files)).toBe('1 file added, 1 file edited and 1 file moved, with 2 lines added and 1 line removed.');
});

test('a file beyond the cut is still listed', () => {
  const [file] = filesOf({ patch, cut: true, files: [{ path: 'z', after: 'a', lines: { added: 7, removed: 0 } }] });
  expect(file).toMatchObject({ path: 'z', kind: 'added', added: 7, isCut: true, lines: [] });
});
