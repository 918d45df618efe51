import { deflateRawSync } from 'node:zlib';
import type { TerminalSize } from '../../../core/api/models';
import type { Outline } from '../../../core/api/replay';
import { TERMINAL } from '../../system/terminal';
import { eventsIn, headerSize, sizeIn } from '../cast';
import { Screen } from './screen';

/** A seek reads one stretch and draws it, so each is bounded in both respects. */
const STRETCH_BYTES = 128 * 1024;
const STRETCH_COST = { least: 24 * 1024, most: 96 * 1024 };
const RESIZE_COST = 4 * 1024;
const BATCH_BYTES = 32 * 1024;
const QUIET_MS = 2000;
const MAX_MARKERS = 5000;
const LABEL_LENGTH = 200;
const NEWLINE = 0x0a;

/** Some whole lines of a recording, which can be drawn without those before. */
export interface Stretch extends TerminalSize {
  /** The time of the last event before it. */
  ms: number;
  /** The deflated output that draws the screen as it was then. */
  keyframe: Buffer;
  lines: Buffer;
}

/** Cuts a recording into stretches as it is read, and notes its outline. */
export class Indexer {
  readonly outline: Outline = { markers: [], busy: [] };
  /** The bytes of the whole lines that it has taken. */
  length = 0;
  private screen = new Screen({ cols: TERMINAL.cols, rows: TERMINAL.rows });
  private ms = 0;
  private costLimit = STRETCH_COST.least;
  private head = this.takeKeyframe();
  private lines: Buffer[] = [];
  private bytes = 0;
  private cost = 0;

  get isPainted(): boolean {
    return this.screen.isPainted;
  }

  /** Yields each stretch that is complete. A torn last line is not taken. */
  async *read(pieces: AsyncIterable<Buffer>): AsyncGenerator<Stretch> {
    let rest: Buffer = Buffer.alloc(0);
    for await (const piece of pieces) {
      rest = Buffer.concat([rest, piece]);
      for (;;) {
        const end = rest.indexOf(NEWLINE, BATCH_BYTES) + 1 || rest.lastIndexOf(NEWLINE) + 1;
        if (!end) break;
        await this.take(rest.subarray(0, end));
        rest = rest.subarray(end);
        if (this.bytes < STRETCH_BYTES && this.cost < this.costLimit) continue;
        yield this.last();
        [this.head, this.lines, this.bytes, this.cost] = [this.takeKeyframe(), [], 0, 0];
      }
    }
  }

  /** The stretch that is not complete. */
  last(): Stretch {
    return { ...this.head, lines: Buffer.concat(this.lines) };
  }

  close(): void {
    this.screen.close();
  }

  private async take(bytes: Buffer): Promise<void> {
    const lines = bytes.toString().split('\n');
    if (this.length === 0) {
      this.screen = new Screen(headerSize(lines[0] ?? ''));
      this.head = this.takeKeyframe();
    }
    let output = '';
    for (const [seconds, code, data] of lines.flatMap(eventsIn)) {
      this.ms += Math.round(seconds * 1000);
      this.note(code, data);
      if (code === 'o') output += data;
      if (code !== 'r') continue;
      this.cost += RESIZE_COST + (await this.screen.write(output));
      await this.screen.resize(sizeIn(data));
      output = '';
    }
    this.cost += await this.screen.write(output);
    this.lines.push(bytes);
    this.bytes += bytes.length;
    this.length += bytes.length;
  }

  private note(code: string, data: string): void {
    const { markers, busy } = this.outline;
    const latest = busy.at(-1);
    if (latest && this.ms - latest[1] < QUIET_MS) latest[1] = this.ms;
    else busy.push([this.ms, this.ms]);
    if (code === 'm' && markers.length < MAX_MARKERS) markers.push([this.ms, data.slice(0, LABEL_LENGTH)]);
  }

  private takeKeyframe(): Omit<Stretch, 'lines'> {
    const snapshot = this.screen.snapshot();
    // A large keyframe is slow to take and to draw, so a stretch much shorter than it would save nothing.
    this.costLimit = Math.min(STRETCH_COST.most, STRETCH_COST.least + 2 * snapshot.length);
    // UTF-16, because it may end in half a character.
    const keyframe = deflateRawSync(Buffer.from(snapshot, 'utf16le'), { level: 1 });
    return { ms: this.ms, ...this.screen.size, keyframe };
  }
}
