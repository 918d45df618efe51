// Where a task stands, for the people who follow its issue. No word of an agent's is in it.
import { paragraphs } from '../../formats/markdown';
import type { Level } from '../../proof/proof';
import { needsBudget } from '../budget';
import { findPull } from '../pulls/pull';
import { isActive, type RunState, waitOf } from '../state';
import type { Task } from '../task';
import { awaitsWord, isUnconfirmed } from '../unchanged';

export const ISSUE_STATES = ['working', 'paused', 'needs you', 'failed', 'in review', 'done'] as const;
/** As the issue shows it. */
export type IssueState = (typeof ISSUE_STATES)[number];

interface Meaning {
  state?: IssueState;
  words: string;
  /** The issue is not taken again. */
  settles?: 'done' | 'skipped';
  /** Why a later run cannot build on it. */
  lack?: string;
}

const IN_REVIEW = 'whose pull request has yet to be merged';

export const STANDINGS = {
  working: { state: 'working', words: 'An agent is working on this.' },
  paused: { state: 'paused', words: 'Work on this has halted, and goes on when its run is resumed.' },
  asking: { state: 'needs you', words: 'Work on this waits for the person who runs it.' },
  failed: { state: 'failed', words: 'The work on this did not succeed.' },
  stopped: { words: 'Work on this was stopped, or taken back.' },
  reopened: { words: 'This was opened again, for the next run to take.' },
  unopened: {
    state: 'in review',
    words: 'The work is finished, and its pull request is yet to be opened.',
    settles: 'done',
    lack: IN_REVIEW,
  },
  review: { state: 'in review', words: 'The work is in review.', settles: 'done', lack: IN_REVIEW },
  declined: {
    state: 'failed',
    words: 'Its pull request was closed without merging.',
    settles: 'skipped',
    lack: 'whose pull request was closed without merging',
  },
  merged: { state: 'done', words: 'Its pull request was merged.', settles: 'done' },
  apart: {
    state: 'done',
    words: 'The work is finished, on a branch of its own. Nothing was pushed, so this stays open.',
    settles: 'done',
    lack: 'whose work has yet to be added to your project',
  },
  done: { state: 'done', words: 'The work is finished. Nothing was pushed, so this stays open.', settles: 'done' },
} satisfies Record<string, Meaning>;

export interface Standing {
  kind: keyof typeof STANDINGS;
  proof?: string;
  /** Its pull request's address. */
  pull?: string;
}

const PROOFS: Record<Level, string> = {
  proven: 'Proven: the checks pass, and something that failed before passes now.',
  checked: 'Checked: the checks pass, but none shows that the change does anything.',
  unchecked: 'Not verified: no check vouches for it.',
  unchanged: 'Nothing had to be changed.',
};

export function meaningOf({ kind }: Standing): Meaning {
  return STANDINGS[kind];
}

/** Undefined while the run has done nothing for it. */
export function standingOfTask(state: RunState, task: Task): Standing | undefined {
  const kind = kindOf(state, task);
  if (!kind) return undefined;
  const { settles }: Meaning = STANDINGS[kind];
  const hasLanded = task.queued !== undefined && kind !== 'stopped';
  return {
    kind,
    proof: settles && task.proof && PROOFS[task.proof.level],
    pull: hasLanded ? findPull(state, task.pull)?.url : undefined,
  };
}

function kindOf(state: RunState, task: Task): Standing['kind'] | undefined {
  if (task.mark) return undefined;
  if (task.status === 'todo') return task.review ? 'stopped' : undefined;
  if (task.status === 'skipped') return Object.keys(task.tries).length ? 'stopped' : undefined;
  const pull = task.queued === undefined ? undefined : findPull(state, task.pull);
  if (pull?.url) return ({ open: 'review', merged: 'merged', closed: 'declined' } as const)[pull.seen?.state ?? 'open'];
  if (state.undoneBy) return 'stopped';
  if (task.status === 'done') {
    if (isUnconfirmed(task)) return awaitsWord(task) && !state.discarded ? 'asking' : 'stopped';
    if (task.queued === undefined || task.added) return 'done';
    if (pull) return state.discarded ? 'stopped' : 'unopened';
    return state.isCleared ? 'stopped' : 'apart';
  }
  if (state.discarded) return 'stopped';
  if (task.status === 'failed') return 'failed';
  if (state.status !== 'stopped' && (task.question || waitOf(state, task) || needsBudget(state))) return 'asking';
  return isActive(state.status) && (!state.isTending || task.queued) ? 'working' : 'paused';
}

/** Our comment begins with this. */
export const COMMENT_LEAD = '**Ralph Studio:**';

export function commentOf(standing: Standing): string {
  const { proof, pull } = standing;
  return paragraphs([`${COMMENT_LEAD} ${meaningOf(standing).words}`, proof, pull && `Pull request: ${pull}`]);
}
