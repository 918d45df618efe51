import { expect, test } from 'vitest';
import { spliced } from './splice';

const rustDocs = (claim, fence = '```') => `/// Text.\n/// ${fence}\n/// ${claim}\n/// \`\`\`\n#[inline]\n`;

test.each([
  ['a Rust test in no module', 'a.rs', (code, claim) => `fn a() { ${code} }\n#[test]\nfn t() {\n    ${claim}\n}\n`],
  [
    'a Rust test with braces in its text',
    'a.rs',
    (code, claim) =>
      `#[cfg(test)]\nmod t {\n    const A: &str = r#"\n}"#;\n    fn t() { '}'; ${claim} }\n}\nfn a() { ${code} }\n`,
  ],
  [
    'a Rust test in an inner module',
    'a.rs',
    (code, claim) => `mod m {\n    #[test]\n    fn t() { ${claim} }\n    fn a() { ${code} }\n}\n`,
  ],
  ['a Rust doctest', 'a.rs', (code, claim) => `${rustDocs(claim)}pub(crate) fn a<T>() { ${code} }\n`],
  [
    'a Python doctest',
    'a.py',
    (code, claim) => `def a():\n    """Text.\n\n    >>> a()\n    ${claim}\n    """\n    return """${code}"""\n`,
  ],
  ["Vitest's block", 'a.ts', (code, claim) => `${code}();\nif (import.meta.vitest) {\n  ${claim}();\n}\n`],
])('%s is put back beside the new code', (_, path, file) => {
  expect(spliced(path, file('mended', 'bent'), file('broken', 'strict'), [])).toBe(file('mended', 'strict'));
  const reworded = file('mended', 'strict').replace('Text.', 'Other words.');
  expect(spliced(path, reworded, file('broken', 'strict'), [])).toBe(reworded);
});

test('a doctest that is no longer run is put back', () => {
  const old = `${rustDocs('a()')}fn a() {}\n`;
  expect(spliced('a.rs', `${rustDocs('a()', '```no_run')}fn a() {}\n`, old, [])).toBe(old);
});

test('a renamed test comes back in its module, and new code for tests alone is taken out', () => {
  const file = (name) => `mod m {\n    #[test]\n    fn ${name}() {}\n}\n`;
  const text = spliced('a.rs', `#[cfg(test)]\nfn fake() {}\n${file('later')}`, file('earlier'), []);
  expect(text.replace(/\n+/g, '\n').trimStart()).toBe(file('earlier'));
});
