// What the runs of the checks come to, once they pass.
import { type ChangedTexts, fixedTests, stillPassing } from './compare';
import type { Runs } from './doubts';
import { blankProof, type CheckRun, labelOf, named, type Proof } from './proof';
import { failingIn, jobsOf, passes, runsTests, testsOf } from './runs';

export interface Evidence extends Runs {
  /** Each check with the new tests on the earlier code, where those are not the earlier tests. */
  without: CheckRun[];
  /** The source files that the work adds or changes. */
  sources: string[];
  texts: ChangedTexts;
  excused: string[];
}

export function proofOf({ before, after, earlier, without, sources, texts, excused }: Evidence): Proof {
  const twin = (runs: CheckRun[], { command }: CheckRun): CheckRun | undefined =>
    runs.find((each) => each.command === command);
  const gains = after.map((run) => {
    const [was, bent] = [twin(without, run) ?? twin(before, run), twin(earlier, run)];
    // A check that passes only since it was changed shows nothing about the code.
    if (!was || (!twin(without, run) && bent && !passes(bent, excused))) return { tests: [], checks: [] };
    const tests = fixedTests(testsOf(before), was.report.tests, run.report.tests);
    const hasFailed = was.exitCode !== 0 && failingIn([was]).every((test) => test.isWhole) && run.exitCode === 0;
    return { tests, checks: tests.length === 0 && hasFailed ? [run.command] : [] };
  });
  const [fixed, fixedChecks] = [gains.flatMap(({ tests }) => tests), gains.flatMap(({ checks }) => checks)];

  const broken = new Set(failingIn(earlier).map(labelOf));
  const held = testsOf(before).filter((test) => !broken.has(labelOf(test)));
  const reports = after.filter(runsTests).map(({ report }) => report);
  const ran = new Set(reports.flatMap((report) => report.ran));
  const isWatched = (path: string): boolean =>
    reports.every(({ watched }) => watched.some((end) => path.endsWith(end)));
  const unseen = sources.filter((path) => !ran.has(path));
  return {
    ...blankProof(fixed.length + fixedChecks.length ? 'proven' : 'checked'),
    fixed: named(fixed),
    fixedChecks,
    checks: after.map(({ command }) => command),
    earlier: testsOf(after).length ? stillPassing(held, testsOf(after), texts) : undefined,
    notRun: unseen.filter(isWatched),
    unwatched: unseen.filter((path) => !isWatched(path)),
    excused: failingIn(after).map(labelOf),
    sessions: {
      before: jobsOf(before),
      work: jobsOf(after),
      'earlier-tests': jobsOf(earlier),
      'new-tests': jobsOf(without),
    },
  };
}
