// What a sitting that never halted leaves in its run's folder, beyond what the journal tells.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { runMark } from '../engine/driver';
import { entriesIn } from '../system/folders';
import { existing } from '../system/git/commits';
import { endTree } from '../system/tree';
import { capturedPath, rescueTry } from '../workspace/open-try';
import { type RunContext, storeCheckout } from '../workspace/places';
import { readRecord } from '../workspace/records';

type Folder = Pick<RunContext, 'state' | 'runFolder'>;

/** The next jobs get the same numbers, and a recording is copied by adding to it. */
export function removeLaterJobs({ state, runFolder }: Folder): void {
  const folder = join(runFolder, 'sessions');
  for (const { path } of entriesIn(folder))
    if (Number(path) > state.jobs.length) rmSync(join(folder, path), { recursive: true, force: true });
}

/** Takes what its open tries had made out of their worktrees, which stay behind. */
export async function captureOpenTries(context: RunContext): Promise<void> {
  await endTree(runMark(context.state.spec.id));
  for (const task of context.state.tasks) await rescueTry({ ...context, task });
}

/** The records of such work, with the objects that each names. */
export function capturesOf({ state, runFolder }: Folder): { path: string; ids: string[] }[] {
  return state.tasks.flatMap(({ unsaved }) => {
    const path = unsaved && capturedPath(runFolder, unsaved);
    return path ? { path, ids: idsIn(Object(readRecord(path)).work ?? {}) } : [];
  });
}

/** A record may have arrived without its objects, and would then keep its task from stopping. */
export async function removeHollowCaptures(context: RunContext): Promise<void> {
  for (const { path, ids } of capturesOf(context))
    if ((await existing(storeCheckout(context), ids)).length < ids.length) rmSync(path, { force: true });
}

export function idsIn(value: object): string[] {
  return [...new Set([...JSON.stringify(value).matchAll(/"([\da-f]{40}|[\da-f]{64})"/g)].map(([, id = '']) => id))];
}
