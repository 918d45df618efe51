// Where a pull request stands, for the person.
import { needsBudget } from '../budget';
import { titleOfTasks } from '../run-name';
import { isActive, type RunState } from '../state';
import { isSettled } from '../task';
import { mendLimitOf, openMendOf } from './limits';
import type { Pull, Seen, Trouble } from './model';
import { hasWork, isEnded, isLetGo, mendsOf, pullsWithWork, tasksOfPull } from './pull';
import { isTended } from './tending';

const OWN_WORDS = {
  working: 'Waiting for its tasks',
  unopened: 'About to be opened',
  sending: 'Sending new work',
  mending: 'Being mended',
  'mend-halted': 'Its mend waits for the run to go on',
  'mend-failed': 'The last mend failed',
  'out-of-rounds': 'Out of rounds for mending',
  'out-of-budget': 'Out of budget for mending',
  conflict: 'It conflicts with newer work',
  'ci-failed': 'Its checks failed',
  'ci-pending': 'Its checks are running',
  draft: 'Open as a draft',
  passed: 'Open, and its checks pass',
  open: 'Open',
  merged: 'Merged',
  closed: 'Closed without merging',
  unwatched: 'No longer watched',
};

export const TROUBLE_WORDS: Record<Trouble['kind'], string> = {
  offline: 'Offline, and waiting for a connection',
  token: 'Your sign-in was refused',
  protected: 'The branch is protected',
  'rate-limit': 'Waiting for a rate limit to be lifted',
  missing: 'It cannot be found',
  refused: 'The server refused it',
};

export type PullStanding = keyof typeof OWN_WORDS | Trouble['kind'];

export const PULL_WORDS: Record<PullStanding, string> = { ...OWN_WORDS, ...TROUBLE_WORDS };

const NEEDS_PERSON: PullStanding[] = ['out-of-rounds', 'out-of-budget', 'token', 'protected', 'missing', 'refused'];

export function needsPerson(standing: PullStanding): boolean {
  return NEEDS_PERSON.includes(standing);
}

/** A pull request in a list. */
export interface PullSummary {
  branch: string;
  title: string;
  number?: number;
  url?: string;
  standing: PullStanding;
  /** It is open or yet to be opened, and is being looked after. */
  isWatched: boolean;
  needsYou: boolean;
}

export function pullSummariesOf(state: RunState): PullSummary[] {
  return pullsWithWork(state).map((pull) => {
    const { branch, number, url } = pull;
    const standing = standingOfPull(state, pull);
    const isWatched = !isEnded(pull) && !isLetGo(state, pull);
    const needsYou = needsPerson(standing);
    return { branch, title: titleOfPull(state, pull), number, url, standing, isWatched, needsYou };
  });
}

export function titleOfPull(state: RunState, pull: Pull): string {
  if (pull.branch === state.spec.branch) return state.spec.contender?.title ?? state.spec.title;
  const tasks = tasksOfPull(state, pull).filter(({ mend }) => !mend);
  const asked = tasks.filter(({ about }) => !about);
  return titleOfTasks((asked.length ? asked : tasks).map(({ title }) => title)) || state.spec.title;
}

/** Whether what has landed may be pushed and opened: all its tasks are settled, or the run has halted short of that. */
export function isReady(state: RunState, pull: Pull): boolean {
  if (!hasWork(pull)) return false;
  const open = tasksOfPull(state, pull).filter((task) => !isSettled(task) && !task.mend);
  const isGoing = isActive(state.status) || state.status === 'interrupted';
  return !isGoing || open.every((task) => state.isTending && !(isTended(task) && task.status === 'running'));
}

/** What the forge said of the commit that it has now. */
export function currentSeen({ seen, pushed }: Pull): Seen | undefined {
  return seen?.head === pushed ? seen : undefined;
}

export function standingOfPull(state: RunState, pull: Pull): PullStanding {
  if (pull.seen && pull.seen.state !== 'open') return pull.seen.state;
  if (isLetGo(state, pull)) return 'unwatched';
  if (pull.trouble) return pull.trouble.kind;
  if (pull.number === undefined) return isReady(state, pull) ? 'unopened' : 'working';
  if (openMendOf(state, pull)) {
    if (isActive(state.status)) return 'mending';
    return needsBudget(state) ? 'out-of-budget' : 'mend-halted';
  }
  if (pull.unpushed.length > 0) return isReady(state, pull) ? 'sending' : 'working';
  const limit = pull.lacksMend && mendLimitOf(state, pull);
  if (limit) return `out-of-${limit}`;
  if (mendsOf(state, pull).at(-1)?.status === 'failed') return 'mend-failed';
  const { ci, hasConflict } = currentSeen(pull) ?? {};
  if (hasConflict) return 'conflict';
  if (ci === 'failed' || ci === 'pending') return `ci-${ci}`;
  if (pull.isDraft) return 'draft';
  return ci === 'passed' ? 'passed' : 'open';
}
