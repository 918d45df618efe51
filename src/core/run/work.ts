// A task's work as git holds it, and where a run's work goes.

import { loopOf } from '../flow/flow';
import { usesWorkspace, workspaceOf } from '../flow/workspace';
import type { Change, LeftOut, Resolution, Work } from './events';
import { pullsWithWork } from './pulls/pull';
import type { RunState } from './state';
import type { Task } from './task';

export function headOf({ base, commits }: Pick<Work, 'base' | 'commits'>): string {
  return commits.at(-1)?.id ?? base;
}

/** Its commits, and what it has made beyond them up to `files`. */
export function unlandedChanges(work: Work, files: string = work.files): Change[] {
  const made = [
    { before: work.base, after: headOf(work) },
    { before: work.start, after: files },
  ];
  return made.filter(({ before, after }) => before !== after);
}

/** The files for which the person has made one of these choices. */
export function resolvedAs({ resolutions }: Task, ...choices: Resolution['choice'][]): string[] {
  return resolutions.flatMap((each) => (choices.includes(each.choice) && 'files' in each ? each.files : []));
}

export function hasChosen({ resolutions }: Task, choice: Resolution['choice']): boolean {
  return resolutions.some((each) => each.choice === choice);
}

/** What the person has yet to decide on. A secret is only named, unless it is all that the agent made. */
export function openLeftOut(task: Task, isIdle: boolean): LeftOut[] {
  const decided = resolvedAs(task, 'copy', 'leave', 'commit');
  return task.leftOut.filter(({ path, why }) => !decided.includes(path) && (why !== 'secret' || isIdle));
}

/** What neither a commit nor the person's folder has, or will get. */
export function stillLeftOut(task: Task): LeftOut[] {
  const copied = resolvedAs(task, 'copy');
  return task.leftOut.filter(({ path }) => !copied.includes(path));
}

/** It is worked on in a worktree, and has to land. */
export function worksApart(state: RunState, task: Task): boolean {
  return state.deliver !== 'in-place' && workspaceOf(loopOf(state.spec.flow, task.loop)) === 'worktree';
}

export function hasWorktrees({ deliver, spec }: RunState): boolean {
  return deliver !== 'in-place' && usesWorkspace(spec.flow, 'worktree');
}

/** The folder has no repository, so branches and commits mean nothing to the person. */
export function isPrivate({ spec }: RunState): boolean {
  return spec.repository?.gitDir !== undefined;
}

/** The person's branch. */
export function targetOf({ spec, target }: RunState): string {
  return target ?? spec.repository?.branch ?? '';
}

/** The branch on which a task lands. Only with pull requests does that depend on the task. */
export function destinationOf(state: RunState, task?: Task): string {
  if (task?.pull) return task.pull;
  return state.deliver === 'branch' || state.isDeferring ? state.spec.branch : targetOf(state);
}

export function hasQueue({ tasks }: RunState): boolean {
  return tasks.some((task) => task.queued !== undefined && task.status !== 'skipped');
}

/** The last commit that has landed on the run's branch alone. */
export function queueTip({ tasks }: RunState): string | undefined {
  const last = tasks.filter((task) => task.queued).sort((a, b) => (b.queued ?? 0) - (a.queued ?? 0))[0]?.work;
  return last && headOf(last);
}

/** Some of its work is on branches of its own, and not on the person's. */
export function hasWorkApart(state: RunState): boolean {
  return !state.isCleared && (hasQueue(state) || state.tasks.some((task) => task.branch));
}

/** The branch that has the run's work, if it has one. */
export function branchWithWork(state: RunState): string | undefined {
  if (!hasWorktrees(state) || isPrivate(state)) return undefined;
  if (state.isCleared) return targetOf(state);
  if (state.deliver === 'pr') return pullsWithWork(state)[0]?.branch;
  const isAhead =
    hasQueue(state) || state.tasks.some((task) => task.question?.kind === 'edits' && task.phase === 'merge');
  return isAhead ? state.spec.branch : destinationOf(state);
}

/** A run that keeps to its own branches leaves the person's folder alone, but for the files of a flow that lives there. */
export function writesViews({ deliver, spec }: RunState): boolean {
  return (deliver !== 'branch' && deliver !== 'pr') || spec.flow.folder !== undefined;
}
