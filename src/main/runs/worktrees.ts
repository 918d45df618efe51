// The worktrees that are kept for the next run, in all projects, and the cap on the room that they take.
import { join } from 'node:path';
import { type KeptWorktrees, worktreeSettingsSchema } from '../../core/api/worktrees';
import { projectHome } from '../projects/project';
import type { Environment } from '../system/environment';
import { entriesIn } from '../system/folders';
import { takeLock } from '../system/lock';
import { readStored, writeStored } from '../system/stored';
import { cachesFolder } from '../workspace/places';
import { type KeptWorktree, keptWorktrees, removeWorktree } from '../workspace/pool';
import { UPKEEP } from './claims';

/** A shorter run cannot have changed a worktree's size by much, unless it set one up. */
const WORTH_MEASURING_MS = 60_000;

type Kept = KeptWorktree & { project: string };

const settingsPath = (home: string): string => join(home, 'worktrees.json');

async function allKept(home: string, since: number): Promise<Kept[]> {
  const projects = entriesIn(join(home, 'projects')).map(({ path }) => join(home, 'projects', path));
  const lists = projects.map(async (project) =>
    (await keptWorktrees(project, since)).map((each) => ({ ...each, project })),
  );
  return (await Promise.all(lists)).flat();
}

function sum(kept: Kept[]): number {
  return kept.reduce((total, { bytes }) => total + bytes, 0);
}

export async function readWorktrees(home: string, project: string): Promise<KeptWorktrees> {
  const kept = await allKept(home, Date.now());
  const own = kept.filter((each) => each.project === projectHome(home, project));
  return {
    ...readStored(settingsPath(home), worktreeSettingsSchema),
    count: own.filter((each) => each.home !== cachesFolder(each.project)).length,
    bytes: sum(own),
    totalBytes: sum(kept),
  };
}

export async function setWorktreeCap(home: string, env: Environment, capBytes: number): Promise<void> {
  writeStored(settingsPath(home), { capBytes });
  await trimWorktrees(home, env, 0);
}

/** Removes those that were used longest ago until the rest fit. `began` is when the run that has just ended did. */
export async function trimWorktrees(home: string, env: Environment, began: number): Promise<void> {
  const kept = await allKept(home, Date.now() - began > WORTH_MEASURING_MS ? Date.now() : 0);
  let excess = sum(kept) - readStored(settingsPath(home), worktreeSettingsSchema).capBytes;
  for (const each of kept.sort((a, b) => a.usedAt - b.usedAt))
    if (excess > 0 && (await remove(each, env))) excess -= each.bytes;
}

/** Those of a project in which a run is going stay. */
export async function clearWorktrees(home: string, env: Environment): Promise<void> {
  for (const each of await allKept(home, 0)) await remove(each, env);
}

async function remove({ project, home }: Kept, env: Environment): Promise<boolean> {
  const release = takeLock(join(project, 'lock'), UPKEEP);
  if (typeof release !== 'function') return false;
  await removeWorktree(home, env).finally(release);
  return true;
}
