import { closeSync, fdatasyncSync, fstatSync, openSync, readSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync as writeAtomically } from 'atomically';
import { messageOf, Problem } from '../../core/problem';
import { apply } from '../../core/run/apply';
import { type Fact, JOURNAL_VERSION, type RunEvent } from '../../core/run/events';
import { judge } from '../../core/run/judge';
import type { RunState } from '../../core/run/state';
import { version1Reader } from '../../core/run/version-1';
import { restrictDataFolder } from '../system/data-folder';
import { causeOf, linesAfter } from '../system/files';
import { PRIVATE_FILE } from '../system/private-files';

export const JOURNAL_HEADER = { format: 'ralph-studio-journal', version: JOURNAL_VERSION } as const;

export function journalPath(runFolder: string): string {
  return join(runFolder, 'journal.jsonl');
}

/** Follows a journal as it grows. A torn last line is left unread; damage anywhere else is refused. */
export class JournalReader {
  readonly path: string;
  /** The end of the last whole line. */
  offset = 0;
  lines = 0;
  /** For as long as the lines are of version 1. */
  private migrate?: (line: object) => RunEvent;

  constructor(runFolder: string) {
    this.path = journalPath(runFolder);
  }

  next(): RunEvent[] {
    const { lines, end } = linesAfter(this.path, this.offset);
    this.offset = end;
    return lines.flatMap((line) => this.parse(line));
  }

  /** The state that the whole journal adds up to. */
  fold(): RunState {
    let state: RunState | undefined;
    for (const event of this.next()) {
      try {
        state = apply(state, event);
      } catch (error) {
        throw this.damage(event.seq + 1, messageOf(error));
      }
    }
    if (!state) throw this.damage(1, 'it is empty');
    return state;
  }

  private parse(line: string): RunEvent[] {
    this.lines += 1;
    let entry: Partial<RunEvent & { format: string; version: number }> | null;
    try {
      entry = JSON.parse(line);
    } catch {
      throw this.damage(this.lines, 'it is not JSON');
    }
    if (this.lines > 1) {
      if (entry?.seq !== this.lines - 1) throw this.damage(this.lines, 'an event is missing or out of order');
      if (entry.type === 'run-upgraded') this.migrate = undefined;
      try {
        return [this.migrate?.(entry) ?? (entry as RunEvent)];
      } catch (error) {
        throw this.damage(this.lines, messageOf(error));
      }
    }
    if (entry?.format !== JOURNAL_HEADER.format) throw this.damage(1, 'it has no header');
    if (entry.version === 1) this.migrate = version1Reader();
    else if (entry.version !== JOURNAL_VERSION)
      throw new Problem(`${this.path} was written by a newer Ralph Studio. Update to open it.`);
    return [];
  }

  private damage(line: number, cause: string): Problem {
    return new Problem(
      `The record of this run is damaged, and was left as it is. ${this.path}, line ${line}: ${cause}.`,
    );
  }
}

/** The writing end of a run's journal, with the state that it adds up to. Only the lock's holder may have one. */
export class Journal {
  state: RunState;
  private readonly path: string;
  private file: number;
  private seq: number;

  /** The opening events appear all at once, so that no crash leaves half a run. */
  static create(runFolder: string, events: RunEvent[]): void {
    const lines = [JOURNAL_HEADER, ...events].map((line) => `${JSON.stringify(line)}\n`);
    writeAtomically(journalPath(runFolder), lines.join(''), PRIVATE_FILE);
  }

  constructor(runFolder: string) {
    const reader = new JournalReader(runFolder);
    this.state = reader.fold();
    this.seq = reader.lines - 1;
    this.path = reader.path;
    this.file = openSync(this.path, 'a+');
    // By its path, because Windows does not cut a file through a handle that appends.
    truncateSync(this.path, reader.offset);
  }

  append(fact: Fact): RunEvent {
    // Judged first: an event that cannot be folded must never be written.
    const { event, state } = judge(this.state, fact, this.seq + 1, Date.now());
    this.guard(() => {
      const size = this.restoreIfDeleted();
      try {
        writeFileSync(this.file, `${JSON.stringify(event)}\n`);
      } catch (error) {
        // Half a line is harmless only while it stays the last.
        truncateSync(this.path, size);
        throw error;
      }
    });
    this.state = state;
    this.seq = event.seq;
    return event;
  }

  /** To be called between recording an intent and acting on it. */
  sync(): void {
    this.guard(() => fdatasyncSync(this.file));
  }

  close(): void {
    closeSync(this.file);
  }

  private guard(write: () => void): void {
    try {
      write();
    } catch (error) {
      throw new Problem(
        `The run cannot be recorded, because ${causeOf(error)}. Nothing is lost. Mend that, then resume it.`,
        'conflict',
      );
    }
  }

  /** An agent that tidies up may delete the journal, but the open file still holds all of it. Gives its size. */
  private restoreIfDeleted(): number {
    const { nlink, size } = fstatSync(this.file);
    if (nlink > 0) return size;
    const bytes = Buffer.alloc(size);
    readSync(this.file, bytes, 0, size, 0);
    writeAtomically(this.path, bytes, PRIVATE_FILE);
    restrictDataFolder();
    closeSync(this.file);
    this.file = openSync(this.path, 'a+');
    return size;
  }
}
