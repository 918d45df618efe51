import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Diff } from '../../core/api/models';
import { Problem } from '../../core/problem';
import { subjectsOf } from '../../core/run/follow-up';
import type { RunStore } from '../runs/store';
import { cutPatch } from '../workspace/changes';
import { diffEntry } from './run-file';

const diffSchema = z.object({ patch: z.string(), cut: z.boolean() });

/** The diff that came in the file, which takes the place of asking git. */
export function storedDiff(runs: RunStore, run: string, item: string): Diff {
  const position = runs.load(run).positions.get(item);
  if (position === undefined) throw new Problem('This run has no such task.', 'not-found');
  return readDiff(runs.locate(run), diffEntry(position));
}

/** The same for each task that the whole run's diff is about, one after the other. */
export function storedRunDiff(runs: RunStore, run: string): Diff {
  const [state, folder] = [runs.load(run), runs.locate(run)];
  const whole: Diff = { patch: '', cut: false };
  for (const { key } of subjectsOf(state)) {
    const entry = diffEntry(state.positions.get(key) ?? -1);
    if (whole.cut || !existsSync(join(folder, entry))) continue;
    const own = readDiff(folder, entry);
    const { patch, cut } = cutPatch(whole.patch + own.patch);
    Object.assign(whole, { patch, cut: cut || own.cut });
  }
  return whole;
}

export function readDiff(runFolder: string, entry: string): Diff {
  const path = join(runFolder, entry);
  if (!existsSync(path)) throw new Problem('The file that was opened does not hold these changes.', 'not-found');
  return diffSchema.parse(JSON.parse(readFileSync(path, 'utf8')));
}
