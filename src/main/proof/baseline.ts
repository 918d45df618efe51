// Before the first agent: does each check run in a copy, and what fails already?
import { type Baseline, type CheckRun, labelOf, named } from '../../core/proof/proof';
import { failingIn, jobsOf, passes } from '../../core/proof/runs';
import { baselineChecks } from '../../core/run/baseline';
import type { Outcome } from '../../core/run/events';
import { workOf } from '../workspace/places';
import { prune } from './cache';
import { commandsOf } from './changes';
import type { ProofContext, WantedCheck } from './context';
import { editsBetween } from './edits';
import { lackHold, missingProgramHold, unstartable } from './obstacles';
import { sandboxHold } from './sandbox-hold';
import { Trials } from './trials';

export function wantedAtBaseline({ state, task }: ProofContext): WantedCheck[] {
  return baselineChecks(state, task).map((check) => ({ ...check, junit: check.junit ?? state.settings.junit }));
}

export async function takeFirstLook(context: ProofContext): Promise<Outcome> {
  const [trials, checks, { base, start }] = [new Trials(context), wantedAtBaseline(context), workOf(context)];
  prune(context);
  const alone = await trials.before(base, checks, false);
  const edits = await editsBetween(context, [base, start], () => commandsOf(context, start, checks));
  // Their own new test, or the script that a check runs, may not be committed yet.
  const isWithEdits = edits.hasJudges || (edits.paths.length > 0 && unstartable(context, alone).length > 0);
  const withEdits = isWithEdits ? await trials.run(start, checks, 'with-edits') : [];
  const [commit, runs] = isWithEdits ? [start, withEdits] : [base, alone];

  const stuck = unstartable(context, runs);
  const failed = runs.filter((run) => !passes(run, []));
  const hold = stuck.length
    ? missingProgramHold(stuck)
    : failed.length &&
      ((await sandboxHold(context, trials, commit, failed)) ?? (await lackHold(context, trials, commit, failed, true)));
  return hold || { type: 'baseline-found', baseline: baselineOf([...alone, ...withEdits]) };
}

export function baselineOf(runs: CheckRun[]): Baseline {
  const commandsIn = (some: CheckRun[]): string[] => [...new Set(some.map(({ command }) => command))];
  return {
    commands: commandsIn(runs),
    failing: named([...new Map(failingIn(runs).map((test) => [labelOf(test), test])).values()]),
    failedChecks: commandsIn(runs.filter((run) => !passes(run, []))),
    sessions: jobsOf(runs),
  };
}
