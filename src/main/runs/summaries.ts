// A run's summary is kept beside its journal, and stands for as long as that does not grow.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { writeFileSync as writeAtomically } from 'atomically';
import { version } from '../../../package.json';
import { fold } from '../../core/run/apply';
import { interrupt } from '../../core/run/resume';
import { isActive, type RunState } from '../../core/run/state';
import { type RunSummary, summarise } from '../../core/run/summary';
import { JournalReader, journalPath } from '../engine/journal';
import { attempt } from '../system/attempt';
import { sizeOf } from '../system/files';
import { PRIVATE_FILE } from '../system/private-files';

interface Kept {
  /** Of the app, since another may sum a run up differently. */
  version: string;
  size: number;
  summary: RunSummary;
}

const kept = new Map<string, Kept>();
/** The runs that are going are followed, not read again. */
const followed = new Map<string, { reader: JournalReader; state: RunState }>();

const pathOf = (runFolder: string): string => join(runFolder, 'summary.json');

export function summaryOf(runFolder: string, isLive: () => boolean): RunSummary {
  const size = sizeOf(journalPath(runFolder));
  const stands = (each?: Kept): each is Kept =>
    each?.size === size && each.version === version && each.summary?.id === basename(runFolder);
  const known = kept.get(runFolder);
  if (stands(known)) return known.summary;
  const stored = attempt<Kept>(() => JSON.parse(readFileSync(pathOf(runFolder), 'utf8')));
  if (stands(stored)) {
    followed.delete(runFolder);
    kept.set(runFolder, stored);
    return stored.summary;
  }

  const wasLive = isLive();
  const before = followed.get(runFolder);
  followed.delete(runFolder);
  const reader = before?.reader ?? new JournalReader(runFolder);
  const state = before ? fold(reader.next(), before.state) : reader.fold();
  if (!isActive(state.status) || !(wasLive || isLive())) return keepSummary(runFolder, interrupt(state), size);
  followed.set(runFolder, { reader, state });
  return summarise(state);
}

/** For a run that has halted. Where it cannot be written, the journal is read again next time. */
export function keepSummary(runFolder: string, state: RunState, size = sizeOf(journalPath(runFolder))): RunSummary {
  const record = { version, size, summary: summarise(state) };
  kept.set(runFolder, record);
  attempt(() => writeAtomically(pathOf(runFolder), JSON.stringify(record), { ...PRIVATE_FILE, fsync: false }));
  return record.summary;
}
