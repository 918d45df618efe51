import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Diff } from '../../core/api/models';
import { Problem } from '../../core/problem';
import type { RunStore } from '../runs/store';
import { diffEntry } from './run-file';

const diffSchema = z.object({ patch: z.string(), cut: z.boolean() });

/** The diff that came in the file, which takes the place of asking git. */
export function storedDiff(runs: RunStore, run: string, item: string): Diff {
  const position = runs.load(run).positions.get(item);
  if (position === undefined) throw new Problem('This run has no such task.', 'not-found');
  return readDiff(runs.locate(run), diffEntry(position));
}

export function readDiff(runFolder: string, entry: string): Diff {
  const path = join(runFolder, entry);
  if (!existsSync(path)) throw new Problem('The file that was opened does not hold these changes.', 'not-found');
  return diffSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
}
