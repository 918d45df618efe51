// Which files each side of a preview shows.

import type { SideName } from '../../core/api/preview';
import type { RunEvent } from '../../core/run/events';
import { pullsWithWork } from '../../core/run/pulls/pull';
import type { RunState } from '../../core/run/state';
import { isSettled } from '../../core/run/task';
import { hasWorktrees, queueTip } from '../../core/run/work';

export type Source = { note?: string } /** `others` are merged into it. */ & (
  | { kind: 'commit'; commit: string; others?: string[] }
  /** The person's folder. `jobs` tells one state of it from the next, as far as the run has changed it. */
  | { kind: 'folder'; jobs: number }
  | { kind: 'none'; why: string }
);

/** The commit on which the first task began. */
export function beginningIn(events: RunEvent[]): string | undefined {
  return events.flatMap((event) => (event.type === 'workspace-ready' && event.work?.base) || [])[0];
}

export function sourcesOf(state: RunState, beginning: string | undefined): Record<SideName, Source> {
  if (!hasWorktrees(state))
    return {
      before: { kind: 'none', why: 'This run worked in your folder itself, so the files as they were are not kept.' },
      after: {
        kind: 'folder',
        jobs: state.jobs.length,
        note: 'This run worked in your folder itself. This is a copy of that folder as it is now, with any later changes.',
      },
    };
  const [pull, ...others] = pullsWithWork(state);
  if (pull) {
    const note = others.length ? 'This shows the work of all its pull requests together.' : undefined;
    const after: Source = { kind: 'commit', commit: pull.tip, others: others.map(({ tip }) => tip), note };
    return { before: { kind: 'commit', commit: pull.base }, after };
  }
  const first = beginning ?? state.changes[0]?.before;
  if (!first) {
    const none: Source = { kind: 'none', why: 'This run has not worked on any files yet.' };
    return { before: none, after: none };
  }
  return { before: { kind: 'commit', commit: first }, after: workOf(state, first) };
}

function workOf(state: RunState, first: string): Source {
  const last = state.changes.at(-1)?.after;
  // The last change still holds the work of any earlier task that has been taken back since.
  const landed = queueTip(state) ?? (last && (state.tip ?? last));
  const begun = state.tasks
    .filter((task) => !isSettled(task) && !task.queued)
    .findLast(({ work }) => work && (work.commits.length || work.files !== work.start));
  if (landed)
    return { kind: 'commit', commit: landed, note: begun && 'This leaves out the tasks that are not finished.' };
  return begun?.work
    ? {
        kind: 'commit',
        commit: begun.work.files,
        note: `No task is finished. This is the work so far on "${begun.title}".`,
      }
    : { kind: 'commit', commit: first, note: 'This run has changed nothing, so this is the same as before.' };
}
