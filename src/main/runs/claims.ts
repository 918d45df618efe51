// What a run needs to itself in its project. Anything else it shares with the other runs there.

import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { usesWorkspace } from '../../core/flow/workspace';
import { issueQueryOf, sourceKeyOf } from '../../core/formats/tasks/issues/query';
import { Problem } from '../../core/problem';
import type { Command } from '../../core/run/events';
import { onlyTends } from '../../core/run/pulls/tending';
import type { RunState } from '../../core/run/state';
import { attempt } from '../system/attempt';
import { type Claim, liveClaims, RETRY_MS, type Release, takeLock, tokenOf } from '../system/lock';
import type { RunContext } from '../workspace/places';
import { hasOpenTry, vacatePool } from '../workspace/pool';
import { awayIn } from './away';

/** Something that only one may have, and the reason to give to the second. */
export interface Need {
  purpose: string;
  refusal: string;
}

/** Held while worktrees are removed or a repository is made. Runs wait for it. */
export const UPKEEP = 'upkeep';
const POOL = 'pool-';
const WAIT = 'Wait for it to end, or stop it first.';

export const WHOLE_PROJECT: Need = { purpose: UPKEEP, refusal: `This project has a run going. ${WAIT}` };

export function needOfFile(project: string, file: string): Need {
  const path = join(project, file);
  const name = issueQueryOf(file) ? sourceKeyOf(file) : (attempt(() => realpathSync.native(path)) ?? path);
  return {
    purpose: `file-${tokenOf(name)}`,
    refusal: `A run is already going on ${file}, and two would do the same tasks twice. ${WAIT}`,
  };
}

/** Whoever has this may write the run's journal. */
export function needOfJournal(run: string): Need {
  return { purpose: `journal-${run}`, refusal: `This run is already going. ${WAIT}` };
}

/** What the person or the forge wants of a run that goes on. */
export interface Occasion {
  command?: Command;
  spec?: object;
}

/** `state` has the delivery that is wanted. A run that is given its flow anew is wanted for its task files. */
export function isForPullsAlone(state: RunState, { command, spec }: Occasion): boolean {
  return !spec && onlyTends(state, command?.type === 'delivery-chosen' ? command.deliver : state.deliver, command);
}

export function needsOf(state: RunState, occasion?: Occasion): Need[] {
  const {
    spec: { id, project, flow, branchedFrom },
    deliver,
  } = state;
  if (occasion && isForPullsAlone(state, occasion)) return [needOfJournal(id)];
  const files = flow.folder ? [flow.folder] : flow.loops.flatMap(({ taskFile }) => taskFile ?? []);
  if (flow.views.includes('plan')) files.push('PROMPT.md');
  const folder = {
    purpose: 'folder',
    refusal: `A run is already going in your folder itself, and two would write over each other. ${WAIT}`,
  };
  return [
    ...(branchedFrom ? [] : [...new Set(files)].map((file) => needOfFile(project, file))),
    needOfJournal(id),
    ...(deliver === 'in-place' || usesWorkspace(flow, 'folder') ? [folder] : []),
  ];
}

/** A run on another computer keeps its claims, though no process here holds them. Once back, it may take them itself. */
export function needHeldAway(runsFolder: string, needs: Need[]): Need | undefined {
  const isAsked = (purpose: string): boolean => needs.some((need) => need.purpose === purpose);
  const held = awayIn(runsFolder)
    .filter(({ stage, run }) => stage !== 'back' || !isAsked(needOfJournal(run).purpose))
    .flatMap(({ purposes }) => purposes);
  return needs.find(({ purpose }) => held.includes(purpose));
}

/** All of them or none. */
export async function takeAll(lockFolder: string, needs: Need[]): Promise<Release> {
  const held: Release[] = [];
  const release = (): void => {
    for (const each of held) each();
  };
  for (const need of needs) {
    const lock = await take(lockFolder, need.purpose);
    if (typeof lock === 'function') {
      held.unshift(lock);
      continue;
    }
    release();
    const older = `An older Ralph Studio (process ${lock.pid}) has a run going in this project, and cannot share it.`;
    throw new Problem(
      need === WHOLE_PROJECT || lock.purpose === need.purpose ? need.refusal : `${older} ${WAIT}`,
      'conflict',
    );
  }
  return release;
}

async function take(lockFolder: string, purpose: string): Promise<Release | Claim> {
  if (purpose === UPKEEP) return takeLock(lockFolder, purpose);
  const rivalAmong = (others: Claim[]): Claim | undefined =>
    others.find((each) => [purpose, UPKEEP].includes(each.purpose) || isOfOlderVersion(each, others));
  for (;;) {
    const lock = takeLock(lockFolder, purpose, rivalAmong);
    if (typeof lock === 'function') return lock;
    // Two that came at the same moment have both stepped back, and the first to return has it.
    await sleep(Math.random() * RETRY_MS);
    if (lock.purpose !== UPKEEP && liveClaims(lockFolder).some(({ path }) => path === lock.path)) return lock;
  }
}

/** Those claim a run by its id alone, and count on having the whole project. */
function isOfOlderVersion({ purpose }: Claim, others: Claim[]): boolean {
  return /^\d{8}-/.test(purpose) && !others.some((each) => each.purpose === needOfJournal(purpose).purpose);
}

/** A set of worktrees that no other run is using: the one that it had, where its agents can go on, or else the first. */
export async function takePool(lockFolder: string, context: RunContext): Promise<{ pool: number; release: Release }> {
  const had = context.state.pool;
  for (let [pool, next] = [had, 0]; ; ) {
    const release = await take(lockFolder, POOL + pool);
    if (typeof release === 'function') {
      await vacatePool(context, pool).catch((error: unknown) => {
        release();
        throw error;
      });
      return { pool, release };
    }
    // The run that has taken it is handing over what a crash left there.
    if (!hasOpenTry(context, had)) pool = next++;
  }
}
