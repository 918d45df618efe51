// A proposed check is worth having only if it can fail. These are the rules by which that is put to the test.
import type { CheckRun } from './proof';
import { isSource, type Judges, nameOf, roleOf } from './roles';
import { runsTests } from './runs';

/** No language reads this as a program, and no format as data. */
export const SPOILED_TEXT = ')]}>\'"`<{[( Broken on purpose, to see whether the checks notice.\n';

const NO_TESTS =
  /\bno tests? (files|found|ran|to run|were)|\b(running|ran|collected|found) 0 (tests|items)|^\W*(tests 0|0 passing|0 examples|1\.\.0)\b/im;
const SOME_TESTS = /\b[1-9]\d* (passed|passing)\b|^ok\s/m;

/** It passed without a single test having passed. */
export function ranNoTest(run: CheckRun): boolean {
  if (!runsTests(run)) return false;
  const { tests } = run.report;
  if (tests.length) return !tests.some(({ status, isWhole }) => status === 'passed' && !isWhole);
  return NO_TESTS.test(run.output) && !SOME_TESTS.test(run.output);
}

/**
 * The files whose breaking the check has to notice. Its own scripts and settings stay whole, since any command fails
 * without those. Where there is no code yet, it is enough that it really reads the tests.
 */
export function filesToSpoil(paths: string[], judges: Judges, run: CheckRun): string[] {
  const isCode = (path: string): boolean => {
    const role = roleOf(path, judges);
    return !nameOf(path).startsWith('.') && (role === 'code' || (role === 'mixed' && isSource(path)));
  };
  const code = paths.filter(isCode);
  const hasProgram = code.some((path) => isSource(path) || /\.html?$/.test(path));
  if (hasProgram || (runsTests(run) && run.report.tests.length === 0)) return code;
  const isRead = (path: string): boolean => run.report.tests.length > 0 || !judges.scripts.has(path);
  return [...code, ...paths.filter((path) => roleOf(path, judges) === 'test' && isRead(path))];
}
