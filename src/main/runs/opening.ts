import type { Listener } from '../engine/driver';
import type { Journal } from '../engine/journal';

/** Records how a sitting begins, and gives the run's journal. */
export type Opening = (folder: string, announce: Listener) => Promise<Journal>;

export async function closingOnError(journal: Journal, work: (journal: Journal) => Promise<void>): Promise<Journal> {
  try {
    await work(journal);
    return journal;
  } catch (error) {
    journal.close();
    throw error;
  }
}
