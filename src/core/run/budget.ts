// The run's budget is shared: each try is lent a part of what is left, so that agents working at once cannot overdraw it.
import { agentTitle, costOf } from './agents';
import { chainsOf } from './chain';
import { isActive, jobOf, type RunState } from './state';
import { isSettled } from './task';

/** Less than this buys nothing. */
export const CENT = 0.01;

/** The budget cannot pay for another try. */
export function isOverBudget({ settings, spentUsd }: RunState): boolean {
  return spentUsd > 0 && settings.runBudgetUsd - spentUsd < CENT;
}

/** The run has halted with tries still to take, and only more money lets it go on. */
export function needsBudget(state: RunState): boolean {
  if (isActive(state.status) || state.status === 'stopped' || state.discarded || !isOverBudget(state)) return false;
  return state.tasks.some((task) => !isSettled(task) && task.phase === 'turn');
}

/** What a try that starts now may spend. Undefined while the rest is lent to tries that are still going. */
export function allowanceOf(state: RunState): number | undefined {
  const { runBudgetUsd, turnBudgetUsd } = state.settings;
  let free = runBudgetUsd - state.spentUsd;
  let [lent, claimants] = [0, 0];
  for (const task of state.tasks) {
    const { step, status, phase } = task;
    if (step?.kind === 'turn') lent += Math.max(0, (step.budgetUsd ?? 0) - (jobOf(state, task)?.usage?.costUsd ?? 0));
    else if (status === 'running' && phase === 'turn') claimants += 1;
  }
  free -= lent;
  if (lent > 0 && free < CENT) return undefined;
  return Math.min(turnBudgetUsd, Math.max(free / Math.max(claimants, 1), Math.min(free, CENT)));
}

/** Says so if some agent of the run cannot be held to a budget. */
export function budgetNotice({ spec, settings }: Pick<RunState, 'spec' | 'settings'>): string | undefined {
  return unmeteredNotice(chainsOf(spec.flow, settings).flat());
}

export function unmeteredNotice(agents: string[]): string | undefined {
  const titlesOf = (cost: string): string[] => [
    ...new Set(agents.filter((each) => costOf(each) === cost).map(agentTitle)),
  ];
  const [silent, varying] = [titlesOf('unknown'), titlesOf('varies')];
  const [verb, pronoun] = silent.length > 1 ? ['report', 'them'] : ['reports', 'it'];
  const notices = [
    silent.length && `${silent.join(' and ')} ${verb} no cost, so the budget cannot be enforced for ${pronoun}.`,
    ...varying.map((title) => `${title} is held to the budget only as far as it reports its cost.`),
  ];
  return notices.filter(Boolean).join(' ') || undefined;
}
