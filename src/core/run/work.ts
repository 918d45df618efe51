// An item's work as git holds it, and where a run's work goes.
import { loopOf } from '../flow/flow';
import type { Permit } from './permits';
import type { Item, RunState } from './state';

export const DELIVERIES = ['merge', 'branch', 'in-place'] as const;
export type Deliver = (typeof DELIVERIES)[number];

/**
 * `base` and `commits` are fit for the person's repository. `start` and `files` may hold their uncommitted edits, and
 * never leave the run's own folder.
 */
export interface Work {
  /** The commit of the target that it builds on. */
  base: string;
  commits: OwnCommit[];
  /** The last of those, with the person's edits laid over it. Whatever differs from this is the item's doing. */
  start: string;
  /** The files as they are now. */
  files: string;
  /** While a conflict is being resolved: the commits as they were, and the files as the merge left them. */
  unmerged?: Omit<OwnCommit, 'id'> & { head: string; marked: string };
}

export interface OwnCommit {
  id: string;
  message: string;
  /** The stages whose work it holds. None for the person's own edits, where they let those in. */
  stages: string[];
}

/** A file that an agent made and no commit takes. A copy is kept in the run's folder. */
export interface LeftOut {
  /** From the repository's root. */
  path: string;
  why: 'ignored' | 'large' | 'repository' | 'secret';
}

/** What keeps a step from going on, until the person has decided. */
export type Hold =
  | { kind: 'edits'; files: string[] }
  | { kind: 'left-out'; files: LeftOut[] }
  /** The person has left the target, and it no longer holds what the run built on. `current` is where they are. */
  | { kind: 'destination'; current?: string; isGone: boolean }
  /** A check cannot run. The text names the cause and its remedy. */
  | { kind: 'cannot-check'; text: string; output: string }
  /** A check fails, and these may be what it lacks. */
  | { kind: 'sandbox'; text: string; output: string; permits: Permit[] };

export type Resolution =
  | { choice: 'commit-edits' | 'keep-mine' | 'take-theirs' | 'copy' | 'commit' | 'leave'; files: string[] }
  /** Without a branch, the work stays on the run's own. */
  | { choice: 'destination'; branch?: string }
  /** `unverified`: the work lands without a proof. `mended`: what failed earlier does not make a check flaky. */
  | { choice: 'go-on' | 'unverified' | 'mended' | 'send-back' | 'tick' | 'leave-open' }
  | { choice: 'excuse'; tests: string[] };

export function headOf({ base, commits }: Pick<Work, 'base' | 'commits'>): string {
  return commits.at(-1)?.id ?? base;
}

/** The files for which the person has made one of these choices. */
export function resolvedAs({ resolutions }: Item, ...choices: Resolution['choice'][]): string[] {
  return resolutions.flatMap((each) => (choices.includes(each.choice) && 'files' in each ? each.files : []));
}

export function hasChosen({ resolutions }: Item, choice: Resolution['choice']): boolean {
  return resolutions.some((each) => each.choice === choice);
}

/** What the person has yet to decide on. A secret is only named, unless it is all that the agent made. */
export function openLeftOut(item: Item, isIdle: boolean): LeftOut[] {
  const decided = resolvedAs(item, 'copy', 'leave', 'commit');
  return item.leftOut.filter(({ path, why }) => !decided.includes(path) && (why !== 'secret' || isIdle));
}

/** What neither a commit nor the person's folder has, or will get. */
export function stillLeftOut(item: Item): LeftOut[] {
  const copied = resolvedAs(item, 'copy');
  return item.leftOut.filter(({ path }) => !copied.includes(path));
}

/** It is worked on in a worktree, and has to land. */
export function worksApart(state: RunState, item: Item): boolean {
  return state.deliver !== 'in-place' && !loopOf(state.spec.flow, item.loop).classic;
}

/** The folder has no repository, so branches and commits mean nothing to the person. */
export function isPrivate({ spec }: RunState): boolean {
  return spec.repository?.gitDir !== undefined;
}

/** The person's branch. */
export function targetOf({ spec, target }: RunState): string {
  return target ?? spec.repository?.branch ?? '';
}

/** The branch on which the next item lands. */
export function destinationOf(state: RunState): string {
  return state.deliver === 'branch' || state.isDeferring ? state.spec.branch : targetOf(state);
}

export function hasQueue({ items }: RunState): boolean {
  return items.some((item) => item.queued !== undefined && item.status !== 'skipped');
}

/** The last commit that has landed on the run's branch alone. */
export function queueTip({ items }: RunState): string | undefined {
  const last = items.filter((item) => item.queued).sort((a, b) => (b.queued ?? 0) - (a.queued ?? 0))[0]?.work;
  return last && headOf(last);
}

/** Some of its work is on branches of its own, and not on the person's. */
export function hasWorkApart(state: RunState): boolean {
  return !state.isCleared && (hasQueue(state) || state.items.some((item) => item.branch));
}

/** The branch that has the run's work, if it has one. */
export function branchWithWork(state: RunState): string | undefined {
  if (state.deliver === 'in-place' || isPrivate(state) || state.spec.flow.loops.every((loop) => loop.classic))
    return undefined;
  if (state.isCleared) return targetOf(state);
  const isAhead =
    hasQueue(state) || state.items.some((item) => item.question?.kind === 'edits' && item.phase === 'merge');
  return isAhead ? state.spec.branch : destinationOf(state);
}

/** A run that keeps to its own branch leaves the person's folder alone, but for the files of a flow that lives there. */
export function writesViews({ deliver, spec }: RunState): boolean {
  return deliver !== 'branch' || spec.flow.folder !== undefined;
}
