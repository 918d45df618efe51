import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makePrivateFolder, PRIVATE_FILE } from './private-files';
import { startOf } from './processes';

// A claim is an empty file named after its process, so it lapses the moment that process dies.

export interface Claim {
  pid: number;
  purpose: string;
}

export function liveClaims(folder: string): (Claim & { file: string })[] {
  makePrivateFolder(folder);
  return readdirSync(folder).flatMap((file) => {
    const [pid, started, purpose = ''] = file.split('.');
    if (started && startOf(Number(pid)) === started) return [{ pid: Number(pid), purpose, file }];
    rmSync(join(folder, file), { force: true });
    return [];
  });
}

/** Gives the function that releases the lock, or whoever holds it. Claiming before looking leaves no race. */
export function takeLock(folder: string, purpose: string): (() => void) | Claim {
  const holder = liveClaims(folder)[0];
  if (holder) return holder;
  const file = `${process.pid}.${startOf(process.pid)}.${purpose}`;
  const release = (): void => rmSync(join(folder, file), { force: true });
  writeFileSync(join(folder, file), '', PRIVATE_FILE);
  const rival = liveClaims(folder).find((claim) => claim.file !== file);
  if (rival) release();
  return rival ?? release;
}
