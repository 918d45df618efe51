// The settings and the ledger that all runs of one person share, whichever process drives them.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { type SharedLimits, sharedLimitsSchema } from '../../../core/api/board';
import { makePrivateFolder, PRIVATE_FILE } from '../../system/private-files';
import { readStored, writeStored } from '../../system/stored';

const ceilingSchema = z.object({ usd: z.number().optional() });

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

export function leftToday(home: string): number {
  const { dailyBudgetUsd } = readLimits(home);
  return dailyBudgetUsd === undefined ? Infinity : dailyBudgetUsd - spentToday(home);
}

/** For a run on another computer: the most that it may have spent in all, by the daily budget of this one. */
export function ceilingFor(home: string, spentUsd: number): number | undefined {
  const left = leftToday(home);
  return left === Infinity ? undefined : spentUsd + left;
}

/** As the person's computer last told it to the one that works. */
export function ceilingOf(runFolder: string): number | undefined {
  return readStored(join(runFolder, 'ceiling.json'), ceilingSchema).usd;
}

export function saveCeiling(runFolder: string, usd: number | undefined): void {
  if (usd !== ceilingOf(runFolder)) writeStored(join(runFolder, 'ceiling.json'), { usd });
}
