// The run's own branch: made when it first needs one, and gone once all that it held is on the person's.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Problem } from '../../core/problem';
import type { Outcome } from '../../core/run/events';
import { findPull, pullOf } from '../../core/run/pulls/pull';
import type { RunState } from '../../core/run/state';
import { destinationOf, hasQueue, queueTip, targetOf } from '../../core/run/work';
import { isAncestor } from '../system/git/commits';
import type { Checkout } from '../system/git/git';
import {
  branchTip,
  checkoutOf,
  currentBranch,
  isBeingRebased,
  listRefs,
  revision,
  updateRefs,
} from '../system/git/refs';
import { branchOf, projectCheckout, type RunContext, storeFolder, type TaskContext } from './places';

/** `ralph/NAME`, unless a branch called `ralph` stands in the way of that folder. */
export async function runBranchName(project: Checkout | undefined, name: string): Promise<string> {
  const taken = project ? [...(await listRefs(project, ['refs/heads/[rR][aA][lL][pP][hH]'])).keys()] : [];
  return `ralph${taken.length ? '-' : '/'}${name}`;
}

/** Names the last commit that was delivered, so that a crash just afterwards cannot lead to a second delivery. */
export function witnessRef({ spec }: RunState): `refs/${string}` {
  return `refs/ralph/${spec.id}/delivered`;
}

/** The folder of refs that keep what was fetched for the run's pull requests, each named after its commit. */
export function fetchedRefs({ spec }: RunState): `refs/${string}` {
  return `refs/ralph/${spec.id}/fetched`;
}

export async function openRunBranch(context: RunContext, refs: Map<string, string>): Promise<void> {
  const { state } = context;
  const project = projectCheckout(context);
  if (state.deliver === 'pr' || refs.has(`refs/heads/${state.spec.branch}`)) return;
  const start = queueTip(state) ?? (await branchTip(project, targetOf(state))) ?? state.tip;
  if (start) await updateRefs(project, [[`refs/heads/${state.spec.branch}`, start]]);
}

/** Until work has landed on it, the run's branch may show a commit that only waits to be delivered. */
export function isRunBranchLoose(state: RunState): boolean {
  return state.tip !== undefined && !hasQueue(state);
}

/** The commit that the next landing has to build on. If the branch is gone, the last that the run knew of it. */
export async function destinationTip(context: TaskContext): Promise<string> {
  const { state, task } = context;
  if (task.pull) return pullOf(state, task.pull).tip;
  const [project, branch] = [projectCheckout(context), destinationOf(state)];
  const isLoose = branch === state.spec.branch && isRunBranchLoose(state);
  const tip = isLoose
    ? state.tip
    : ((await branchTip(project, branch)) ?? state.tip ?? (await revision(project, 'HEAD')));
  if (!tip) throw new Problem(`The branch "${branch}" no longer exists. Bring it back, then try again.`);
  return tip;
}

/** Someone who has left the branch and moved it back may not want the work there any more. */
export async function doubtAboutTarget(context: TaskContext): Promise<Outcome | undefined> {
  const { state, task } = context;
  if (task.pull) return undefined;
  const [project, branch] = [projectCheckout(context), destinationOf(state)];
  if (branch === state.spec.branch || (await checkoutOf(project, branch)) || isBeingRebased(project, branch))
    return undefined;
  const tip = await branchTip(project, branch);
  if (tip && (!state.tip || (await isAncestor(project, state.tip, tip)))) return undefined;
  const current = (await currentBranch(project)).replace('refs/heads/', '');
  const isOffered = current && !current.startsWith(state.spec.branch);
  return { type: 'step-held', hold: { kind: 'destination', current: isOffered ? current : undefined, isGone: !tip } };
}

/** Deletes the run's refs that hold nothing of their own or, with `isDiscarded`, nothing but the run's work. */
export async function tidyBranches(context: RunContext, isDiscarded = false): Promise<void> {
  const { state } = context;
  if (!state.spec.repository) return;
  const project = projectCheckout(context);
  const own = `refs/heads/${state.spec.branch}`;
  const refs = await listRefs(project, [own, `${own}-*`, `${own}_*`, witnessRef(state), fetchedRefs(state)]);
  const named = (start: string): string[] => [...refs.keys()].filter((name) => name.startsWith(start));
  const finished = state.tasks.filter((task) => isDiscarded || task.status === 'done');
  const spare = finished.map((task) => branchOf({ state, task }));
  const isAllDelivered = state.deliver !== 'branch' && state.deliver !== 'pr' && !hasQueue(state);
  if (isDiscarded || isAllDelivered)
    spare.push(state.spec.branch, ...named(`${own}_`).map((name) => name.slice('refs/heads/'.length)));
  // All that it held is in pull requests of other names.
  else if (
    state.deliver === 'pr' &&
    !findPull(state, state.spec.branch) &&
    state.tasks.every((task) => !task.queued || task.status === 'done')
  )
    spare.push(state.spec.branch);

  const gone: [string][] = refs.has(witnessRef(state)) ? [[witnessRef(state)]] : [];
  for (const branch of spare) {
    const tip = refs.get(`refs/heads/${branch}`);
    if (tip && (await canDelete(context, branch, tip))) gone.push([`refs/heads/${branch}`]);
  }
  if (isDiscarded || isAllDelivered) gone.push(...named(fetchedRefs(state)).map((name): [string] => [name]));
  await updateRefs(project, gone);
}

/** Not if the person is on it, or has put a commit of their own there. */
export async function canDelete(context: RunContext, branch: string, tip: string): Promise<boolean> {
  const { state, runFolder } = context;
  const project = projectCheckout(context);
  if (await checkoutOf(project, branch)) return false;
  const isOurs =
    tip === state.tip ||
    existsSync(join(storeFolder(runFolder), tip.slice(0, 2), tip.slice(2))) ||
    state.tasks.some((task) => task.shelved === tip || task.work?.base === tip) ||
    (state.base !== undefined && (await revision(project, `${fetchedRefs(state)}/${tip}`)) !== undefined);
  return isOurs || isAncestor(project, tip, `refs/heads/${targetOf(state)}`);
}
