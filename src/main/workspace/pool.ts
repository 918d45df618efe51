// The worktrees that are kept between runs: how much room they take, and clearing them.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../system/environment';
import { bytesIn } from '../system/files';
import { outputOf } from '../system/program';
import { runAtWorkIn, vacate } from './open-try';
import { POOL_SIZE, poolFolder, type RunContext } from './places';
import { readRecord, writeRecord } from './records';

export interface KeptWorktree {
  home: string;
  bytes: number;
  usedAt: number;
}

/** Looking through a large worktree takes a while, so a size that was measured since `since` is believed. */
export async function keptWorktrees(projectHome: string, since: number): Promise<KeptWorktree[]> {
  const pool = poolFolder(projectHome);
  const homes = (existsSync(pool) ? readdirSync(pool) : [])
    .filter((name) => /^(\d+(-checks)?|caches)$/.test(name))
    .map((name) => join(pool, name));
  const measured = homes.map(async (home) => {
    const marks = [join(home, 'git', 'HEAD'), join(home, 'used')];
    const usedAt = Math.max(...marks.map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0));
    const path = join(home, 'size.json');
    let size = readRecord<{ bytes: number; at: number }>(path);
    if (!size || size.at < Math.min(since, usedAt)) {
      size = { at: Date.now(), bytes: await bytesIn(home) };
      writeRecord(path, size);
    }
    return { home, bytes: size.bytes, usedAt };
  });
  return Promise.all(measured);
}

function homesOf({ runFolder }: RunContext, pool: number): string[] {
  const folder = poolFolder(join(runFolder, '..', '..'));
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => Math.floor(Number(name) / POOL_SIZE) === pool).map((name) => join(folder, name));
}

export function hasOpenTry(context: RunContext, pool: number): boolean {
  return homesOf(context, pool).some((home) => runAtWorkIn(home) === context.state.spec.id);
}

/** What a crash has left in these worktrees goes to the runs that it belongs to, which may go on in others. */
export async function vacatePool(context: RunContext, pool: number): Promise<void> {
  for (const home of homesOf(context, pool))
    if (runAtWorkIn(home) !== context.state.spec.id) await vacate(home, context.env);
}

/** Only while no run is going in its project. What a crash left in it goes to its run first. */
export async function removeWorktree(home: string, env: Environment): Promise<void> {
  await vacate(home, env);
  // Without this, whatever a crash leaves of the rest is not taken for a worktree.
  await rm(join(home, 'git'), { recursive: true, force: true });
  const remove = (): Promise<void> => rm(home, { recursive: true, force: true, maxRetries: 3 });
  // Go makes the folders in its cache read-only.
  await remove().catch(() => outputOf({ program: 'chmod', args: ['-R', 'u+w', home], env }, {}).then(remove));
}
