import { createHash } from 'node:crypto';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { makePrivateFolder, PRIVATE_FILE } from './private-files';
import { startOf } from './processes';

// A claim is a file named after its process, so it lapses the moment that process dies.

export interface Claim {
  pid: number;
  purpose: string;
  path: string;
}

export type Release = () => void;

export const RETRY_MS = 50;

let ownStart: string | undefined;

/** `purpose` has no dot in it. */
export function claimPath(folder: string, purpose: string): string {
  ownStart ??= startOf(process.pid);
  return join(folder, `${process.pid}.${ownStart}.${purpose}`);
}

/** Any text, in a form that can be part of a purpose. */
export function tokenOf(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}

export function liveClaims(folder: string): Claim[] {
  makePrivateFolder(folder);
  const starts = new Map<number, string | undefined>(ownStart ? [[process.pid, ownStart]] : []);
  return readdirSync(folder).flatMap((file) => {
    const [id, started, purpose = ''] = file.split('.');
    const [pid, path] = [Number(id), join(folder, file)];
    if (!starts.has(pid)) starts.set(pid, startOf(pid));
    if (started && starts.get(pid) === started) return [{ pid, purpose, path }];
    rmSync(path, { force: true });
    return [];
  });
}

export function claim(folder: string, purpose: string): Release {
  const path = claimPath(folder, purpose);
  makePrivateFolder(folder);
  writeFileSync(path, '', PRIVATE_FILE);
  return () => rmSync(path, { force: true });
}

/**
 * Gives the function that releases the lock, or the claim that stands in its way: by default, any other.
 * Claiming before looking again leaves no race.
 */
export function takeLock(
  folder: string,
  purpose: string,
  rivalAmong = (others: Claim[]): Claim | undefined => others[0],
): Release | Claim {
  const holder = rivalAmong(liveClaims(folder));
  if (holder) return holder;
  const release = claim(folder, purpose);
  const rival = rivalAmong(liveClaims(folder).filter(({ path }) => path !== claimPath(folder, purpose)));
  if (rival) release();
  return rival ?? release;
}

/** Waits for its turn at something that nobody holds for long. */
export async function withLock<T>(folder: string, purpose: string, work: () => Promise<T>): Promise<T> {
  for (;;) {
    const release = takeLock(folder, purpose, (others) => others.find((each) => each.purpose === purpose));
    if (typeof release === 'function') return work().finally(release);
    await sleep(Math.random() * RETRY_MS);
  }
}
