// Whose fault a failure is, and what the agent should know of it.
import { CHECK_TITLES } from '../../core/flow/checks';
import { bullets, paragraphs } from '../../core/formats/markdown';
import { fixedTests } from '../../core/proof/compare';
import { reportsOf } from '../../core/proof/failure';
import { type CheckRun, type Failure, labelOf } from '../../core/proof/proof';
import { isManifest } from '../../core/proof/roles';
import { failingIn, hasRun, jobsOf, testsOf } from '../../core/proof/runs';
import type { LeftOut, Outcome } from '../../core/run/events';
import { LEFT_OUT_WORDS } from '../../core/run/holds';
import { workCheckout } from '../workspace/places';
import type { Change } from './changes';
import { type ProofContext, SetupFailure } from './context';
import { lacking, lacksText } from './lacking';
import { lackHold, missingProgramHold, unstartable } from './obstacles';
import type { Trials } from './trials';

const FOR_AGENTS = { ...LEFT_OUT_WORDS, ignored: 'git ignores it' };
const FAILED_BEFORE =
  'These tests failed before your change too. If they are no part of the task, leave them and say so: the person is then asked.';
const CLEAN_COPY = 'The checks ran in a fresh copy of your commit, as anyone who clones it would have it. That lacks:';

export function failureOf(failed: CheckRun[]): Failure {
  return {
    reason: `${CHECK_TITLES[failed[0]?.name ?? 'custom']} failed`,
    output: reportsOf(failed),
    logs: jobsOf(failed),
  };
}

/** With what is known of the tests that failed before the work. */
export function withHistory(
  { state }: ProofContext,
  failure: Failure,
  failed: CheckRun[],
  before: CheckRun[],
): Failure {
  const known = new Set([...failingIn(before), ...(state.baseline?.failing ?? [])].map(labelOf));
  const tests = [...new Set(failingIn(failed).map(labelOf))].filter((test) => !state.excused.includes(test));
  if (!failed.every((run) => hasRun(run) && failingIn([run]).length) || !tests.every((test) => known.has(test)))
    return failure;
  const [was, now] = [testsOf(before), testsOf(failed)];
  const hasProgress = fixedTests(was, was, now).length > 0 || now.length > was.length;
  return { ...failure, output: paragraphs([failure.output, FAILED_BEFORE]), oldTests: tests, hasProgress };
}

interface Failed {
  range: [before: string, after: string];
  before: CheckRun[];
  failed: CheckRun[];
  /** What the agent had, and the checks were not given. */
  absent: LeftOut[];
}

/** An outcome if it is for the person to mend, which uses no try. */
export async function explain(
  context: ProofContext,
  trials: Trials,
  { range, before, failed, absent }: Failed,
): Promise<Failure | Outcome> {
  const failure = failureOf(failed);
  const lacks = (await lacking(trials.clean, workCheckout(context), failure.output)).filter(
    ({ path }) => !absent.some((each) => each.path.startsWith(path)),
  );
  const stuck = unstartable(context, await trials.run(range[0], unstartable(context, failed), 'before'));
  if (stuck.length) return missingProgramHold(stuck);
  const named = absent.slice(0, 20).map(({ path, why }) => `${path} (${FOR_AGENTS[why]})`);
  const missing = [bullets(named), lacksText(lacks)].filter(Boolean).join('\n');
  const hold = !missing && (await lackHold(context, trials, range[1], failed, false));
  const output = paragraphs([failure.output, missing && `${CLEAN_COPY}\n${missing}`]);
  return hold || withHistory(context, { ...failure, output }, failed, before);
}

/** Set-up that fails on changed dependencies is the agent's to mend. Any other is the person's, and is thrown on. */
export function setupFailureOf(error: unknown, changes: Change[]): Failure {
  const hasNewDependencies = changes.some(({ path, role }) => role === 'dependencies' || isManifest(path));
  if (!(error instanceof SetupFailure) || !hasNewDependencies) throw error;
  const reason = 'The dependencies that the commit declares cannot be installed';
  return { reason, output: `$ ${error.command}\n${error.output}`, logs: [] };
}
