// A sitting on another computer is recorded here like any other. Then its journal is handed over, and no driver starts.
import { randomBytes } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { Problem } from '../../core/problem';
import { deliveryAsked } from '../../core/remote/placing';
import type { Deliver } from '../../core/run/spec';
import type { RunState } from '../../core/run/state';
import { inWorktree } from '../../core/run/task';
import { targetOf } from '../../core/run/work';
import { amidChanges, relativeWithin } from '../system/files';
import { branchTip, listRefs } from '../system/git/refs';
import { projectCheckout, type RunContext } from '../workspace/places';
import { recordFolder } from '../workspace/private-repository';
import { checkoutsFolder, saveAway, setMark } from './away';
import type { Need } from './claims';
import type { Resumption } from './resume';

export interface Departure {
  host: string;
  /** Where the person wants the work. */
  deliver: Deliver;
}

export function isCheckout(home: string, project: string): boolean {
  const folder = checkoutsFolder(home);
  return existsSync(folder) && Boolean(relativeWithin(realpathSync(folder), project));
}

export function refsOfRun(context: RunContext): Promise<Map<string, string>> {
  const { id, branch } = context.state.spec;
  const own = `refs/heads/${branch}`;
  return listRefs(projectCheckout(context), [own, `${own}-*`, `${own}_*`, `refs/ralph/${id}/experiments`]);
}

/** The person's branch is out of reach there, so adding to it waits until the run is back. */
export function withoutAdding(how: Resumption): Resumption {
  if (deliveryAsked(how) !== 'merge') return how;
  const { deliver: _, ...overrides } = how.overrides ?? {};
  return { ...how, overrides, command: how.command?.type === 'delivery-chosen' ? undefined : how.command };
}

/** Work that is still in a worktree is on no branch, and would be left behind. */
export function requireMovable(state: RunState, host: string): void {
  const before = state.spec.overrides.host || '';
  if (host !== before && state.tasks.some(inWorktree))
    throw new Problem(
      `This run has unfinished work on ${before || 'this computer'}. Stop it first, and then it can go on elsewhere.`,
      'conflict',
    );
}

export async function recordDeparture(
  context: RunContext & { home: string },
  { host, deliver }: Departure,
  { needs, isAttended, isAlone }: { needs: Need[]; isAttended: boolean; isAlone: boolean },
): Promise<void> {
  const { state, runFolder, home, env } = context;
  const { project, id: run, repository } = state.spec;
  if (repository?.gitDir && isAlone) await amidChanges(() => recordFolder(repository, home, env));
  const [commit, refs] = await Promise.all([branchTip(projectCheckout(context), targetOf(state)), refsOfRun(context)]);
  setMark(runFolder, 'owes-adding', deliver === 'merge');
  setMark(runFolder, 'given-up', false);
  saveAway(runFolder, {
    host,
    project,
    run,
    sitting: randomBytes(8).toString('hex'),
    stage: 'sending',
    purposes: needs.map(({ purpose }) => purpose),
    commit,
    refs: Object.fromEntries(refs),
    isAttended,
  });
}
