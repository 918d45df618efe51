// A check that would pass outside the sandbox is found before the first agent. It is never run outside to see.

import { holdsOnWorkers } from '../../core/fleet/placement';
import { reportsOf } from '../../core/proof/failure';
import type { CheckRun } from '../../core/proof/proof';
import { checksSubject } from '../../core/run/command-words';
import type { Outcome } from '../../core/run/events';
import type { Block, Permit } from '../../core/run/permits';
import { openPermits } from '../../core/run/sandbox';
import type { ProofContext } from './context';
import type { Trials } from './trials';

const WORDS_OF_A_REFUSAL: Partial<Record<Permit['kind'], RegExp>> = {
  write: /EROFS|EPERM|EACCES|read-only|not permitted|permission denied/i,
  host: /\b403\b|forbidden|proxy|tunnel|blocked/i,
};
/** Output this short cannot say what else was wrong. */
const TERSE = 300;

/** Many checks try something that they can do without, and fail for a reason of their own. */
function mayBeTheCause({ tried }: Block, { output }: CheckRun): boolean {
  const words = WORDS_OF_A_REFUSAL[tried.kind];
  return !words || words.test(output) || output.includes(tried.what) || output.length < TERSE;
}

export async function sandboxHold(
  context: ProofContext,
  trials: Trials,
  commit: string | undefined,
  failed: CheckRun[],
): Promise<Outcome | undefined> {
  const unnamed = failed.filter((run) => run.wasRefused && !run.blocks?.some(({ tried }) => tried.kind === 'port'));
  const probed = await trials.run(commit, unnamed, 'before', { probesPorts: true });
  const causesOf = (run: CheckRun): Permit[] =>
    openPermits(
      context.state,
      run.blocks?.filter((block) => mayBeTheCause(block, run)),
    ).filter((permit) => !context.isOnWorker || holdsOnWorkers(permit));
  const held = [...failed, ...probed].filter((run) => causesOf(run).length > 0);
  if (held.length === 0) return undefined;
  return {
    type: 'step-held',
    hold: {
      kind: 'sandbox',
      text: `${checksSubject(held)} fails.`,
      output: reportsOf(held),
      permits: held.flatMap(causesOf),
    },
  };
}
