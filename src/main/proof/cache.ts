// What each check gave on each set of files, kept for the project. It only ever stands in for a baseline.
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckRun } from '../../core/proof/proof';
import type { RunContext } from '../workspace/places';
import { readRecord, writeRecord } from '../workspace/records';

const KEPT = 100;
const LIFETIME_MS = 7 * 24 * 60 * 60_000;

export interface Cached {
  result: CheckRun;
  run: string;
  sitting: string;
  /** A change has made it pass with nothing else different, so its failure was not the computer's. */
  isConfirmed?: boolean;
}

const folderOf = ({ runFolder }: RunContext): string => join(runFolder, '..', '..', 'checked');
const pathOf = (context: RunContext, stamp: string): string => join(folderOf(context), `${stamp}.json`);

export function recall(context: RunContext, stamp: string): Cached | undefined {
  return readRecord(pathOf(context, stamp));
}

export function remember(context: RunContext, stamp: string, entry: Cached): void {
  writeRecord(pathOf(context, stamp), entry);
}

export function forget(context: RunContext, stamp: string): void {
  rmSync(pathOf(context, stamp), { force: true });
}

export function prune(context: RunContext): void {
  const folder = folderOf(context);
  const entries = (existsSync(folder) ? readdirSync(folder) : [])
    .map((name) => ({ path: join(folder, name), at: statSync(join(folder, name)).mtimeMs }))
    .sort((a, b) => b.at - a.at);
  for (const [position, { path, at }] of entries.entries())
    if (position >= KEPT || at < Date.now() - LIFETIME_MS) rmSync(path, { force: true });
}
