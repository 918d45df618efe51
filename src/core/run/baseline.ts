// The checks run on the project as it is before any money is spent.
import { CHECK_CHOICES, type Check, selectChecks } from '../flow/checks';
import { type Loop, loopOf, type Stage } from '../flow/flow';
import type { RunState } from './state';
import type { Task } from './task';
import { worksApart } from './work';

/**
 * Whether a stage's checks may run on other code than the work, and before their turn. A command of its own that stands
 * alone after an approval or a commit may be there to act, as a deployment is.
 */
export function isJudging({ stages, scratch }: Loop, stage: Stage): boolean {
  if (scratch || stage.proposesChecks || stage.check?.expect !== 'pass') return false;
  const isLate = stages.slice(0, stages.indexOf(stage)).some(({ approve, commit }) => approve !== false || commit);
  return stage.agent || !isLate || CHECK_CHOICES.some((choice) => choice === stage.check?.run);
}

/** Each with the JUnit file that it writes. Work in place has a baseline for each task, of its own loop's checks. */
export function baselineChecks(state: RunState, task: Task): (Check & { junit?: string })[] {
  const { flow } = state.spec;
  const loops = worksApart(state, task) ? flow.loops : [loopOf(flow, task.loop)];
  const checks = loops.flatMap((loop) =>
    loop.stages
      .filter((stage) => isJudging(loop, stage))
      .flatMap(({ check }) =>
        selectChecks(state.settings.checks, check?.run ?? '').map((each) => ({ ...each, junit: check?.junit })),
      ),
  );
  return [...new Map(checks.map((check) => [check.command, check])).values()];
}

export function needsBaseline(state: RunState, task: Task): boolean {
  const checks = baselineChecks(state, task);
  if (!worksApart(state, task)) return checks.length > 0 && !task.hasBaseline;
  return checks.some(({ command }) => !state.baseline?.commands.includes(command));
}
