// In the stack, what a task's work builds on is being checked at the same time, as the work of the task below.
// Those results are its baseline, as they would be had that task landed first.
import { setTimeout as sleep } from 'node:timers/promises';
import type { CheckRun } from '../../core/proof/proof';
import { checksToCome } from '../../core/run/stack/line';
import { showAlone } from '../workspace/clean-copy';
import type { ProofContext, WantedCheck } from './context';
import { runsBefore } from './scrutiny';
import type { Trials } from './trials';

const POLL_MS = 20;
/** A command that reads these may give each task another result. */
const OF_THE_TASK = /RALPH_ITEM|RALPH_STAGE|RALPH_VISIT|RALPHFLOW_LOOP/;

export function isCheckedBelow({ latest, task, below }: ProofContext, checks: WantedCheck[]): boolean {
  const coming = below?.coming ?? checksToCome(latest(), task.key);
  return checks.some(({ command }) => coming.includes(command) && !OF_THE_TASK.test(command));
}

/** `runsBefore`, after the work's own checks. A failure is not kept waiting, because the tasks above it would be too. */
export async function runsBelow(
  context: ProofContext,
  trials: Trials,
  [before, work]: [string, string],
  checks: WantedCheck[],
  hasFailed: boolean,
): Promise<CheckRun[]> {
  const { latest, task, signal, below } = context;
  if (!hasFailed) await below?.wait();
  while (!below && !hasFailed && !signal.aborted && checksToCome(latest(), task.key).length) await sleep(POLL_MS);
  const known = (await Promise.all(checks.map((check) => trials.cached(before, check, true)))).flatMap(
    (each) => each ?? [],
  );
  // A failed draft is checked by itself, and is explained then.
  if (known.length === checks.length || (hasFailed && task.draft)) return known;
  const runs = await runsBefore(context, trials, before, checks);
  if (runs.length > known.length) await showAlone(trials.clean, work, (await context.survey()).copies);
  return runs;
}
