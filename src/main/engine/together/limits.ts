// The settings and the ledger that all runs of one person share, whichever process drives them.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type SharedLimits, sharedLimitsSchema } from '../../../core/api/board';
import { makePrivateFolder, PRIVATE_FILE } from '../../system/private-files';
import { readStored, writeStored } from '../../system/stored';

export function readLimits(home: string): SharedLimits {
  return readStored(join(home, 'limits.json'), sharedLimitsSchema);
}

export function saveLimits(home: string, limits: SharedLimits): void {
  writeStored(join(home, 'limits.json'), limits);
}

/** One file for each day of the person's calendar, with one amount on each line. */
function ledgerPath(home: string): string {
  const now = new Date();
  return join(home, 'spent', `${now.getFullYear()}-${now.getMonth() + 1}-${now.getDate()}.txt`);
}

export function noteSpent(home: string, usd: number): void {
  const path = ledgerPath(home);
  makePrivateFolder(dirname(path));
  appendFileSync(path, `${usd}\n`, PRIVATE_FILE);
}

export function spentToday(home: string): number {
  const path = ledgerPath(home);
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [];
  return lines.reduce((sum, line) => sum + (Number(line) || 0), 0);
}
