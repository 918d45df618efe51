// Trouble that is an agent's and not a task's. It holds for the whole run.
import { agentTitle } from './agents';
import type { TryFailure } from './events';
import type { Job, Outage, RunState } from './state';

const UNSTATED_RESET_MS = 60_000;
/** A reset that was stated and did not come is not believed to the second again. */
const REPEATED_RESET_MS = 5000;
const LONGEST_GUESS_MS = 15 * 60_000;
const QUICK_MS = 10_000;
/** When this many tasks have met nothing but quick crashes, the tasks are not to blame. */
const CRASHED_TASKS = 5;

/** The outages once a try of this agent has ended. `state` already holds that job as closed. */
export function outagesAfter(
  state: RunState,
  agent: string,
  failure: TryFailure | undefined,
  at: number,
): RunState['outages'] {
  const outage = failure && outageOf(state, agent, failure, at);
  return outage ? { ...state.outages, [agent]: outage } : state.outages;
}

function outageOf(state: RunState, agent: string, failure: TryFailure, at: number): Outage | undefined {
  const { message } = failure;
  switch (failure.kind) {
    case 'signed-out':
    case 'unpaid':
    case 'missing':
      return { message };
    case 'limited': {
      const streak = streakOf(state, agent, (job) => job.failure?.kind === 'limited');
      const item = streak[0]?.item;
      const repeats = streak.filter((job) => job.item === item).length - 1;
      const { resetsAt } = failure;
      const misses = repeats + (resetsAt !== undefined && resetsAt <= at ? 1 : 0);
      const guess =
        resetsAt === undefined ? UNSTATED_RESET_MS * 2 ** repeats : misses && REPEATED_RESET_MS * 2 ** (misses - 1);
      return { message, until: Math.max(resetsAt ?? 0, at + Math.min(guess, LONGEST_GUESS_MS)) };
    }
    case 'crash': {
      const isQuickCrash = ({ failure, startedAt, endedAt = at }: Job): boolean =>
        failure?.kind === 'crash' && endedAt - startedAt < QUICK_MS;
      const items = new Set(streakOf(state, agent, isQuickCrash).map((job) => job.item));
      return items.size < CRASHED_TASKS
        ? undefined
        : { message: `${agentTitle(agent)} fails at once on every task. ${message}` };
    }
    default:
      return undefined;
  }
}

/** The agent's latest tries, newest first, for as long as they went the same way. */
function streakOf({ jobs }: RunState, agent: string, matches: (job: Job) => boolean): Job[] {
  const tries = jobs.filter(({ kind, label, status }) => kind === 'turn' && label === agent && status !== 'running');
  return tries.slice(tries.findLastIndex((job) => !matches(job)) + 1).reverse();
}
