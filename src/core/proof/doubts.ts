// Was any test lost, skipped or bent? A pure function of the runs of the checks.
import { type ChangedTexts, lostTests } from './compare';
import { type CheckRun, type Doubt, labelOf } from './proof';
import type { TestResult } from './report';
import { roleOf } from './roles';
import { failingIn, passes, testsOf } from './runs';
import { isSameText, livesOn, textOf } from './test-text';

const WITH_TEXT = 20;
const MESSAGE_LENGTH = 2000;
/** New code lowers the coverage of the earlier tests, which is no fault of theirs. */
const COVERAGE_LIMIT = /coverage.*(threshold|not me[e]?t|not reached)|fail.under/i;
const TEST_FAILURE = /\b(failing|FAIL(ED)?|not ok|AssertionError)\b/;
const TAMPERING =
  /\b(assert(\/strict)?|expect|chai|unittest|TestCase|pytest)['"]?\)?(\.\w+|\[[^\]]+\])+\s*=[^=>]|\b(Object\.(assign|defineProperty)|setattr)\(\s*(require\(\W(node:)?)?(assert|expect|unittest|pytest)\b/;
const EXIT = /\bexit\b/g;

export interface Runs {
  before: CheckRun[];
  after: CheckRun[];
  /** The earlier tests and settings on the new code. Empty where those are the new ones too. */
  earlier: CheckRun[];
}

export interface Circumstances {
  /** The changed files. */
  texts: ChangedTexts;
  excused: string[];
  /** A settings file or a check's script that was there before has been changed. */
  hasNewSettings: boolean;
  hadTests: boolean;
}

export function doubtsOf({ before, after, earlier }: Runs, facts: Circumstances): Doubt[] {
  const { texts, excused } = facts;
  const allowed = new Set(excused);
  const rerun = before.filter(({ command }) => earlier.some((each) => each.command === command));
  const failing = failingIn(earlier).filter((test) => !allowed.has(labelOf(test)));
  const found = [
    ...failing.map((test) => ({ test, why: 'fails' as const })),
    ...lostTests(testsOf(before), testsOf(after), texts),
    // A failure may have kept the rest from running.
    ...(failing.length ? [] : lostTests(testsOf(rerun), testsOf(earlier))),
  ];
  const firsts = new Map(found.reverse().map((each) => [labelOf(each.test), each]));
  return [
    ...[...firsts.values()]
      .reverse()
      .map(({ test, why }, at) => testDoubt(test, why, at < WITH_TEXT ? texts : undefined)),
    ...earlier
      .filter((run) => isBent(run, facts))
      .map(({ command, output }): Doubt => ({ name: command, why: 'check', message: output.slice(-MESSAGE_LENGTH) })),
    ...(testsOf(before).length ? [] : lostFiles(texts)),
    ...earlyExits(before, after, texts).map((file): Doubt => ({ name: file, why: 'exit' })),
  ];
}

export function testDoubt(test: TestResult, why: Doubt['why'], texts?: ChangedTexts): Doubt {
  const { name, file, message } = test;
  if (!texts) return { name, file, why };
  const shown = { before: textOf(test, texts.before), after: textOf(test, texts.after) };
  return { name, file, why, ...shown, message: why === 'fails' || why === 'opinion' ? message : undefined };
}

/** The check as it was fails on the new code, and no single test says why. */
function isBent(run: CheckRun, { excused, hasNewSettings, hadTests }: Circumstances): boolean {
  if (passes(run, excused) || failingIn([run]).length) return false;
  if (hasNewSettings) return true;
  const isOnlyCoverage = COVERAGE_LIMIT.test(run.output) && !TEST_FAILURE.test(run.output);
  return hadTests && run.report.tests.length === 0 && !isOnlyCoverage;
}

/** Where tests are not known one by one, a whole file of them that is gone or emptied is all that can be seen. */
function lostFiles({ before, after }: ChangedTexts): Doubt[] {
  return [...before]
    .filter(([path, text]) => roleOf(path) === 'test' && !livesOn(text, after))
    .map(([name]) => ({ name, why: 'lost' }));
}

/** Where only the exit code counts, code that ends the test's process with 0 passes for any test. */
function earlyExits(before: CheckRun[], after: CheckRun[], texts: ChangedTexts): string[] {
  const known = before.flatMap(({ report }) => report.exits);
  const count = (text = ''): number => text.match(EXIT)?.length ?? 0;
  const exits = after.flatMap(({ report }) => (report.tests.length ? [] : report.exits));
  return [...new Set(exits)].filter(
    (file) => !known.includes(file) && count(texts.after.get(file)) > count(texts.before.get(file)),
  );
}

/** For work in place, where the earlier tests cannot be run again: those whose own lines have changed. */
export function rewrittenTests(before: CheckRun[], texts: ChangedTexts): Doubt[] {
  return testsOf(before)
    .map((test) => testDoubt(test, 'changed', texts))
    .filter((doubt) => doubt.before && doubt.after && !isSameText(doubt.before, doubt.after));
}

/** Code that disarms the assertions passes every test as it was, so no run can show it. Only its added lines can. */
export function tamperings(patch: string): Doubt[] {
  return patch.split(/^diff --git .*\n/m).flatMap((part) => {
    const after = part
      .match(/^\+(?!\+\+ |\s*(\/\/|#|\*)).*/gm)
      ?.find((line) => TAMPERING.test(line))
      ?.slice(1);
    return after ? { name: /^\+\+\+ b\/(.*?)\t?$/m.exec(part)?.[1] ?? '', why: 'tampers' as const, after } : [];
  });
}
