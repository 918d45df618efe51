import type { Trial } from '../../../core/proof/proof';
import { needsBaseline } from '../../../core/run/baseline';
import { delayOf } from '../../../core/run/chain';
import type { TryFailure } from '../../../core/run/events';
import { isActive, type Job, type RunState, waitOf } from '../../../core/run/state';
import { blockedTasks, isTaskVerified } from '../../../core/run/summary';
import { type Phase, type Task, tryNumberOf } from '../../../core/run/task';
import { awaitsWord } from '../../../core/run/unchanged';
import { isPrivate } from '../../../core/run/work';
import { STATUSES, type Status } from '../../ui/Status';
import { clockWords } from '../../ui/words';
import type { GraphTask } from '../graph/TaskGraph';

export interface Look {
  status: Status;
  note: string;
}

const PHASE_WORDS: Record<Phase, string> = {
  turn: 'Working',
  guard: 'Checking its changes',
  check: 'Checking',
  approve: 'Needs approval',
  commit: 'Saving',
  merge: 'Landing',
  recheck: 'Checking with the latest work',
  land: 'Landing',
  drop: 'Tidying up',
  deliver: 'Handing over',
};

/** Endings that say nothing about the work. */
const SETBACKS: Partial<Record<TryFailure['kind'], Look>> = {
  limited: { status: 'paused', note: 'Reached its limit' },
  'over-budget': { status: 'paused', note: 'Used up its budget' },
  'signed-out': { status: 'waiting', note: 'Not signed in' },
  unpaid: { status: 'waiting', note: 'Out of credit' },
  missing: { status: 'waiting', note: 'Not installed' },
};

/** Where a trial's failure is no bad news. */
const TRIAL_FAILURES: Partial<Record<Trial, string>> = {
  before: 'Failed already',
  'new-tests': 'Failed, as hoped',
};

function plain(status: Status): Look {
  return { status, note: STATUSES[status].word };
}

/** One question stands for all the tasks in which nothing was changed, and only one of them holds it. */
export function isAskedAbout(state: RunState, task: Task): boolean {
  return awaitsWord(task) && !state.discarded && (state.status === 'waiting' || task.question !== undefined);
}

/** Work that was verified without a proof, as in earlier runs, keeps its word and never looks proven. */
export function finishedLook(task: Task): Look {
  if (task.mark) return { status: 'done', note: 'Marked done' };
  if (task.proof) return plain(task.proof.level);
  return isTaskVerified(task)
    ? { status: 'checked', note: 'Verified' }
    : { status: 'done', note: 'Done, not verified' };
}

/** A draft is on its way to its first check. */
export function shownPhase({ phase, draft, proof }: Task): Phase {
  return draft && !proof ? 'check' : phase;
}

/** Where a task stands, as a shape and a few words. */
export function taskLook(state: RunState, task: Task): Look {
  if (task.review === 'dropped') return { status: 'skipped', note: 'Dropped' };
  if (isAskedAbout(state, task)) return plain('waiting');
  if (task.status === 'done') return finishedLook(task);
  if (task.status !== 'running') return plain(task.status);
  if (!isActive(state.status))
    return plain(state.status === 'interrupted' || state.status === 'stopped' ? state.status : 'paused');

  if (waitOf(state, task)) return plain('waiting');
  if (task.step?.kind === 'prepare' || task.step?.kind === 'setup') return { status: 'running', note: 'Setting up' };
  if (task.phase === 'turn' && task.step?.kind !== 'turn' && needsBaseline(state, task))
    return { status: 'running', note: 'Checking first' };
  const delay = delayOf(state, task, state.updatedAt);
  if (delay) return { status: 'paused', note: `Waits until ${clockWords(delay.until)}` };
  if (state.shortage && task.phase === 'turn' && !task.step) return { status: 'paused', note: 'Queued' };
  if (task.stacked && task.phase === 'merge' && !task.step) return { status: 'running', note: 'In line to land' };
  const tryNumber = tryNumberOf(task);
  const doing = task.phase === 'commit' && isPrivate(state) ? 'Saving' : PHASE_WORDS[shownPhase(task)];
  return { status: 'running', note: doing + (tryNumber > 1 ? `, try ${tryNumber}` : '') };
}

export function graphTasks(state: RunState, tasks: Task[]): GraphTask[] {
  const blocked = blockedTasks(state);
  return tasks.map((task) => {
    const { id, title, needs } = task;
    return { id, title, needs, ...(blocked.has(task.key) ? plain('blocked') : taskLook(state, task)) };
  });
}

/** An agent's word that it is done is never green, and a trial is never green or red: it does not judge the task. */
export function jobLook({ kind, status, result, failure, wait, mustFail, trial }: Job): Look {
  if (status === 'running' && wait) return plain('waiting');
  if (status === 'running' || status === 'interrupted') return plain(status);
  if (trial)
    return { status: 'compared', note: status === 'passed' ? 'Passed' : (TRIAL_FAILURES[trial] ?? 'Did not pass') };
  if (mustFail && status === 'failed') return { status: 'passed', note: 'Failed, as it had to' };
  if (mustFail) return { status: 'failed', note: 'Passed, but had to fail' };
  if (kind === 'commit' && status === 'failed') return { status, note: 'Refused' };
  if (kind === 'check') return plain(status);
  if (result?.status === 'question' || failure?.kind === 'denied') return { status: 'waiting', note: 'Asked you' };
  const setback = failure && SETBACKS[failure.kind];
  if (setback) return setback;
  return status === 'passed' ? { status: 'done', note: 'Finished' } : plain('failed');
}
