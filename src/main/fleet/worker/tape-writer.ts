// Writes a step's tape. Its end stays small enough for a heartbeat, because what comes before goes by git.
import { type Entry, type News, startOfAttempt, type TapeEnd } from '../../../core/fleet/tape';
import type { Usage } from '../../../core/run/events';
import { promptPath } from '../../engine/context';
import { castPath } from '../../engine/recorder';
import { textIfAny } from '../../system/attempt';
import { readBytes, sizeOf } from '../../system/files';

const KB = 1024;
/** Each heartbeat repeats the whole end, so it is moved to a parcel long before it has to be. */
const SPILL_BYTES = 96 * KB;
const PAYLOAD_BYTES = 384 * KB;
/** No more of a recording is read while this much waits. It is on disk, so its process is not held up. */
const BACKLOG_BYTES = 16 * KB * KB;
/** Longer than any line of a recording. */
const READ_BYTES = KB * KB;

interface Recording {
  folder: string;
  offset: number;
  mask(text: string): string;
}

export class TapeWriter {
  /** Counts the changes. */
  revision = 0;
  private entries: { entry: Entry; bytes: number }[];
  private readonly attempts: TapeEnd['attempts'];
  private handed?: string;
  private position: number;
  /** What has to wait for the end of a recording. That is over once anything stands behind it. */
  private readonly queue: (News | Recording)[] = [];

  constructor(
    readonly attempt: number,
    readonly inherited: TapeEnd = { entries: [], attempts: [] },
  ) {
    this.entries = inherited.entries.map(sized);
    this.attempts = [...inherited.attempts, { attempt }];
    this.handed = inherited.handed;
    this.position = startOfAttempt(attempt);
  }

  get usage(): Usage | undefined {
    return this.attempts.at(-1)?.usage;
  }

  get isLong(): boolean {
    return this.bytes > SPILL_BYTES;
  }

  /** A payload can hold all that has not gone by git. */
  get isWhole(): boolean {
    return this.queue.length === 0 && this.bytes <= PAYLOAD_BYTES;
  }

  /** Ends the recording that is being followed. */
  add(news: News): void {
    this.queue.push(news);
  }

  /** For news that comes in the middle of a job. */
  interject(news: News): void {
    this.position += 1;
    this.revision += 1;
    this.entries.push(sized({ at: this.position, news }));
  }

  follow(folder: string, mask: Recording['mask']): void {
    this.queue.push({ folder, offset: 0, mask });
  }

  meter(usage: Usage): void {
    this.attempts.splice(-1, 1, { attempt: this.attempt, usage });
    this.revision += 1;
  }

  hand(files: string): void {
    this.handed = files;
  }

  /** Takes in what the recordings have gained. */
  pump(): void {
    for (let [next] = this.queue; next && this.bytes < BACKLOG_BYTES; [next] = this.queue) {
      if ('type' in next) this.interject(next);
      else if (this.readFrom(next)) continue;
      else if (this.queue.length === 1) return;
      this.queue.shift();
    }
  }

  async spill(pack: (text: string) => Promise<string[]>): Promise<void> {
    const moved = this.entries.map(({ entry }) => entry);
    const parcel = await pack(JSON.stringify(moved));
    const earlier: Entry = { at: moved.at(-1)?.at ?? 0, news: { type: 'earlier', parcel } };
    this.entries = [sized(earlier), ...this.entries.slice(moved.length)];
    this.revision += 1;
  }

  /** As much as a payload can hold. */
  end(): TapeEnd {
    let room = PAYLOAD_BYTES;
    const fitting = this.entries.filter(({ bytes }) => {
      room -= bytes;
      return room >= 0;
    });
    // The engine learns of handed work from the last entry, and has to before the next attempt builds on it.
    const handed = fitting.length === this.entries.length && !this.queue.length ? this.handed : this.inherited.handed;
    return { entries: fitting.map(({ entry }) => entry), attempts: [...this.attempts], handed };
  }

  private get bytes(): number {
    return this.entries.reduce((sum, { bytes }) => sum + bytes, 0);
  }

  private readFrom(recording: Recording): boolean {
    const { folder, offset } = recording;
    const length = Math.min(sizeOf(castPath(folder)) - offset, READ_BYTES);
    if (length <= 0) return false;
    const bytes = readBytes(castPath(folder), offset, length);
    const whole = bytes.lastIndexOf('\n') + 1;
    if (whole === 0) return false;
    const prompt = offset === 0 ? textIfAny(promptPath(folder)) : undefined;
    if (prompt !== undefined) this.interject({ type: 'prompt', text: recording.mask(prompt) });
    this.interject({ type: 'recorded', lines: bytes.toString('utf8', 0, whole) });
    recording.offset += whole;
    return true;
  }
}

function sized(entry: Entry): { entry: Entry; bytes: number } {
  return { entry, bytes: Buffer.byteLength(JSON.stringify(entry)) };
}
