import { type LastRun, standingOf } from '../../core/schedule/policy';
import { JournalReader, journalPath } from '../engine/journal';
import { visitOf } from '../runs/away';
import type { RunStore } from '../runs/store';
import { attempt } from '../system/attempt';
import { sizeOf } from '../system/files';

const MOST_KNOWN = 500;
const GOING: LastRun = { standing: 'going', settled: 0, noticedAt: 0 };

/** By folder. It is asked for every second, and a journal is read again only when it has grown. */
const known = new Map<string, { size: number; last?: LastRun }>();

/** Undefined for a run that has been deleted or cannot be read, which holds nothing up. */
export function lastRunOf(runs: RunStore, run: string | undefined): LastRun | undefined {
  if (!run) return undefined;
  if (runs.isLive(run)) return GOING;
  const folder = runs.folderOf(run);
  // It is another computer's to go on with.
  if (visitOf(folder)) return undefined;
  const size = sizeOf(journalPath(folder));
  if (known.get(folder)?.size !== size) {
    const last = attempt(() => standingOf(new JournalReader(folder).fold(), Date.now()));
    if (runs.isLive(run)) return GOING;
    if (known.size >= MOST_KNOWN) known.clear();
    known.set(folder, { size, last });
  }
  return known.get(folder)?.last;
}
