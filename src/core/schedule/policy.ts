// What a schedule should do at a given moment. Times are the wall clock's, which runs on while the computer sleeps.
import { needsBudget } from '../run/budget';
import { isActive, type RunState, tasksInScope } from '../run/state';
import { taskCount } from '../run/summary';
import { isSettled } from '../run/task';
import type { Entry, Progress, Schedule, Trigger } from './schedule';
import { timeAfter } from './times';

/** How often a start or a run that keeps being interrupted is tried, without getting any further. */
export const MOST_TRIES = 3;
/** The engine that died has a reaper, which has to be done with the run's processes before there are new ones. */
const REVIVAL_DELAY_MS = 2000;
const HISTORY_LENGTH = 20;
const MOST_TAKEN = 20_000;

/** `cut-short`: its engine died while it was being paused or stopped. `over` includes failed and stopped. */
type Standing = 'going' | 'interrupted' | 'cut-short' | 'waiting' | 'spent' | 'paused' | 'over';

export interface LastRun {
  standing: Standing;
  settled: number;
  /** When it was first seen to stand so. */
  noticedAt: number;
}

export type Step = 'recover' | 'revive' | 'give-up' | 'look' | 'fire';

const HOLDS: Record<Standing, string | undefined> = {
  going: 'is still going',
  interrupted: 'was interrupted',
  'cut-short': 'was interrupted',
  waiting: 'is waiting for you',
  spent: 'has used up its budget, and is waiting for you',
  paused: 'is paused',
  over: undefined,
};

/** Of a run that nothing drives, as its journal has it. */
export function standingOf(state: RunState, noticedAt: number): LastRun {
  const standing = (): Standing => {
    if (state.discarded) return 'over';
    if (isActive(state.status)) return state.status === 'running' ? 'interrupted' : 'cut-short';
    if (needsBudget(state)) return 'spent';
    if (state.status === 'waiting') return 'waiting';
    // A run of one loop pauses by itself when that is done.
    return state.status === 'paused' && !tasksInScope(state).every(isSettled) ? 'paused' : 'over';
  };
  return { standing: standing(), settled: taskCount(state).settled, noticedAt };
}

/** Why the schedule's last run keeps it from starting another. One issue's question does not hold up the next issue. */
export function holdOf({ kind }: Trigger, last: LastRun | undefined): string | undefined {
  if (!last || (kind === 'new-issues' && last.standing === 'waiting')) return undefined;
  return HOLDS[last.standing] && `Its last run ${HOLDS[last.standing]}.`;
}

/** The same for somebody else's run of the same file or flow, which starting would take over. */
export function rivalHoldOf({ standing }: LastRun): string | undefined {
  return HOLDS[standing] && `Another run of the same work ${HOLDS[standing]}.`;
}

/** When it next fires or looks. A time in the past is due, and stands for all that were missed after it. */
export function nextTime(schedule: Schedule, progress: Progress, now: number, timezone?: string): number | undefined {
  const { trigger, since, isPaused } = schedule;
  const { handled, lookedAt } = progress;
  if (isPaused) return undefined;
  if (trigger.kind === 'times')
    return timeAfter(trigger.cron, handled?.since === since ? handled.until : since, timezone);
  // An extra look does no harm, so a clock that was set back is not waited for.
  return lookedAt === undefined || lookedAt > now ? now : lookedAt + trigger.everyMs;
}

export function nextStep(
  schedule: Schedule,
  progress: Progress,
  last: LastRun | undefined,
  now: number,
  timezone?: string,
): Step | undefined {
  if (progress.starting) return 'recover';
  if (schedule.isPaused) return undefined;
  if (last?.standing === 'interrupted') {
    const { count = 0, at = 0, isGivenUp } = revivalOf(progress, last) ?? {};
    const waited = Math.abs(now - Math.max(at, last.noticedAt));
    if (count < MOST_TRIES) return waited >= REVIVAL_DELAY_MS * (count + 1) ** 2 ? 'revive' : undefined;
    if (!isGivenUp) return 'give-up';
  }
  if ((nextTime(schedule, progress, now, timezone) ?? Infinity) > now) return undefined;
  if (schedule.trigger.kind === 'times') return 'fire';
  return holdOf(schedule.trigger, last) ? undefined : 'look';
}

/** A run that has finished another task since is in no crash loop. */
function revivalOf({ revival }: Progress, { settled }: LastRun): Progress['revival'] {
  return revival && revival.settled >= settled ? revival : undefined;
}

export function withRevival(progress: Progress, last: LastRun, now: number): Progress {
  const count = (revivalOf(progress, last)?.count ?? 0) + 1;
  return { ...progress, revival: { at: now, count, settled: last.settled } };
}

export function withTimeHandled(progress: Progress, { since }: Schedule, now: number): Progress {
  return { ...progress, handled: { since, until: now } };
}

export function withTaken(progress: Progress, tasks: string[]): Progress {
  const fresh = new Set(tasks);
  return { ...progress, taken: [...progress.taken.filter((each) => !fresh.has(each)), ...fresh].slice(-MOST_TAKEN) };
}

/** The same reason again takes no new line, so that it cannot crowd the runs out. */
export function withEntry(progress: Progress, entry: Omit<Entry, 'times'>): Progress {
  const [latest, ...older] = progress.history;
  const isRepeat = !entry.run && latest?.outcome === entry.outcome && latest.reason === entry.reason;
  const history = isRepeat
    ? [{ ...entry, times: latest.times + 1 }, ...older]
    : [{ ...entry, times: 1 }, ...progress.history.filter(({ run }) => !run || run !== entry.run)];
  return { ...progress, history: history.slice(0, HISTORY_LENGTH) };
}
