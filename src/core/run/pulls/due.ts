// What has to be done next for a pull request, by whoever talks to the forge.
import type { RunState } from '../state';
import { isSettled, type Task } from '../task';
import type { Mend, Pull } from './model';
import { isDraft } from './proof';
import { hasWork, isEnded, isLetGo, mendsOf, tasksOfPull } from './pull';
import { currentSeen, isReady } from './standing';

/** For a while after a push, a forge shows none or only some of the checks that are about to start. */
export const CI_GRACE_MS = 60_000;

/** What a round came to, for the thread of one of its causes. `text` is the agent's, if one worked on it. */
export interface Reply {
  cause: Mend['causes'][number];
  item: string;
  outcome: 'mended' | 'unchanged' | 'failed';
  commit?: string;
  text?: string;
}

export type Due =
  /** `over` is the remote's commit as we know it. The push is a fast-forward from there, and is never forced. */
  | { kind: 'push'; commit: string; over?: string }
  | { kind: 'status' | 'merge'; commit: string }
  | { kind: 'answer'; reply: Reply }
  | { kind: 'wait'; until: number }
  /** `resume`: the run's engine died while it went on for its pull requests alone. `watch`: look at the forge. */
  | { kind: 'open' | 'describe' | 'resume' | 'watch' };

/** Of the text and of the commit status that it should have now. */
export interface Digests {
  text: string;
  status: string;
}

/** Undefined once it has ended or been let go, and until it is ready to be opened. */
export function dueOf(state: RunState, pull: Pull, wanted: Digests, now: number): Due | undefined {
  if (isEnded(pull) || isLetGo(state, pull)) return undefined;
  if (state.status === 'interrupted' && state.isTending) return { kind: 'resume' };
  if (!hasWork(pull) || (pull.number === undefined && !isReady(state, pull))) return undefined;
  const { pushed, unpushed, trouble, status } = pull;
  if (trouble?.until && trouble.until > now) return { kind: 'wait', until: trouble.until };
  if (!pushed || unpushed.length > 0)
    return isReady(state, pull) ? { kind: 'push', commit: pull.tip, over: pushed } : { kind: 'watch' };
  if (pull.number === undefined) return { kind: 'open' };
  if (isReady(state, pull)) {
    if (!pull.isTheirs && (status?.commit !== pushed || status.digest !== wanted.status))
      return { kind: 'status', commit: pushed };
    if (pull.described !== wanted.text || pull.isDraft !== isDraft(state, pull)) return { kind: 'describe' };
  }
  const [reply] = repliesOf(state, pull);
  if (reply) return { kind: 'answer', reply };
  return mayMerge(state, pull, now) ? { kind: 'merge', commit: pushed } : { kind: 'watch' };
}

/** The answers that are owed. One that speaks of a commit waits until that has been pushed. */
export function repliesOf(state: RunState, pull: Pull): Reply[] {
  const isOver = (task: Task): boolean =>
    (isSettled(task) || task.status === 'failed') && !pull.unpushed.some(({ item }) => item === task.key);
  return mendsOf(state, pull)
    .filter(isOver)
    .flatMap(({ key: item, mend, status, commits, summary }) => {
      const commit = status === 'done' ? commits.at(-1)?.id : undefined;
      const told =
        status === 'done'
          ? ({ outcome: commit ? 'mended' : 'unchanged', commit, text: summary } as const)
          : ({ outcome: 'failed' } as const);
      return (mend?.causes ?? [])
        .filter(({ id }) => !pull.answered.includes(id))
        .map((cause) => ({ cause, item, ...told }));
    });
}

/** A setting merges only what is verified and owes nothing. The person's word on this one needs only its checks. */
function mayMerge(state: RunState, pull: Pull, now: number): boolean {
  const [seen, tasks] = [currentSeen(pull), tasksOfPull(state, pull)];
  const hasAllChecks = now - (pull.pushedAt ?? now) >= CI_GRACE_MS;
  const isGreen = seen?.ci === 'passed' ? hasAllChecks || pull.isMergeAsked : seen?.ci === 'none' && hasAllChecks;
  if (!isGreen || seen?.hasConflict) return false;
  if (pull.isMergeAsked) return tasks.every((task) => isSettled(task) || task.status === 'failed');
  const isClear = tasks.every(isSettled) && !isDraft(state, pull) && !pull.isTheirs && !pull.lacksMend;
  return state.settings.mergesPull === true && isClear;
}
