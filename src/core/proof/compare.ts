// Follows each test from one run of the checks to another.
import type { TestResult } from './report';
import { areAlike, leafOf, type Texts, textOf, valuesIn } from './test-text';

export interface ChangedTexts {
  before: Texts;
  after: Texts;
}

const UNCHANGED: ChangedTexts = { before: new Map(), after: new Map() };
/** Beyond this many unmatched tests, comparing each with each takes too long, and the person is asked. */
const MOST_RENAMED = 500;

const KEYS: ((test: TestResult) => string)[] = [
  ({ file, name }) => `${file}\0${name}`,
  ({ name }) => name,
  ({ name }) => leafOf(name),
  ({ name }) => leafOf(name).replace(/.*::/, ''),
];

/** What each earlier test has become. One that was moved, renamed, split into cases or made a table's row is still there. */
function follow(
  earlier: TestResult[],
  later: TestResult[],
  texts: ChangedTexts = UNCHANGED,
): Map<TestResult, TestResult> {
  const pairs = new Map<TestResult, TestResult>();
  const spare = new Set(later.filter((test) => !test.isWhole));
  const open = (): TestResult[] => earlier.filter((test) => !test.isWhole && !pairs.has(test));
  const pair = (test: TestResult, match: TestResult | undefined): void => {
    if (match && spare.delete(match)) pairs.set(test, match);
  };
  for (const keyOf of KEYS) {
    const byKey = new Map<string, TestResult[]>();
    for (const test of spare) byKey.set(keyOf(test), [...(byKey.get(keyOf(test)) ?? []), test]);
    for (const test of open()) pair(test, byKey.get(keyOf(test))?.shift());
  }
  if (open().length === 0 || spare.size === 0 || open().length > MOST_RENAMED) return pairs;

  const written = new Map([...spare].map((test) => [test, textOf(test, texts.after)]));
  for (const test of open()) {
    const [text, candidates] = [textOf(test, texts.before), [...spare]];
    const isCase = ({ name }: TestResult): boolean =>
      [' > ', '/', '['].some((mark) => name.startsWith(test.name + mark));
    // A name that no changed file spells is made as the tests run, and may differ each time.
    const isRenamed = (other: TestResult): boolean => {
      const now = written.get(other);
      if (text && now) return areAlike([test, text], [other, now]);
      return !text && !now && (other.file === test.file || texts.before.has(test.file ?? ''));
    };
    pair(test, candidates.find(isCase) ?? candidates.find(isRenamed));
  }
  const added = addedValues(texts);
  const isRow = (other: TestResult): boolean => {
    const now = written.get(other);
    return now ? now.includes('t.Run(') || /\]$|> case_/.test(other.name) : texts.after.has(other.file ?? '');
  };
  for (const test of open()) {
    const values = valuesIn(textOf(test, texts.before) ?? '').filter((value) => value !== leafOf(test.name));
    if (values.length && values.every((value) => added.has(value))) pair(test, [...spare].find(isRow));
  }
  return pairs;
}

function addedValues({ before, after }: ChangedTexts): Set<string> {
  const linesOf = (texts: Texts): string[] => [...texts.values()].flatMap((text) => text.split('\n'));
  const old = new Set(linesOf(before));
  return new Set(linesOf(after).flatMap((line) => (old.has(line) ? [] : valuesIn(line))));
}

/** The tests that ran, and are now gone or skipped. */
export function lostTests(
  earlier: TestResult[],
  later: TestResult[],
  texts?: ChangedTexts,
): { test: TestResult; why: 'lost' | 'skipped' }[] {
  const pairs = follow(earlier, later, texts);
  return earlier.flatMap((test) => {
    const now = pairs.get(test);
    if (test.isWhole || test.status === 'skipped' || (now && now.status !== 'skipped')) return [];
    return { test, why: now ? ('skipped' as const) : ('lost' as const) };
  });
}

/**
 * The tests that pass now and did not without the change, each with how it failed. `without` is the same tests on the
 * earlier code. One that could not even be loaded there counts, unless it passed in `before`.
 */
export function fixedTests(before: TestResult[], without: TestResult[], after: TestResult[]): TestResult[] {
  const passing = after.filter(({ status }) => status === 'passed');
  const [unfixed, earlier] = [follow(passing, without), follow(passing, before)];
  const unloaded = without.filter(({ isWhole, status }) => isWhole && status === 'failed');
  return passing.flatMap((test) => {
    const was = unfixed.get(test);
    if (was) return was.status === 'failed' ? { ...test, message: was.message } : [];
    const cause = unloaded.find(({ file }) => file === test.file) ?? unloaded[0];
    return cause && earlier.get(test)?.status !== 'passed' ? { ...test, message: cause.message } : [];
  });
}

/** How many passed before and still do. */
export function stillPassing(before: TestResult[], after: TestResult[], texts: ChangedTexts): number {
  return [...follow(before, after, texts)].filter((pair) => pair.every(({ status }) => status === 'passed')).length;
}
