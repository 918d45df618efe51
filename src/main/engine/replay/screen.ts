import type { Terminal } from '@xterm/headless';
import type { TerminalSize } from '../../../core/api/models';
import { condense, paints, splitUnfinished } from './condense';
import { repaint } from './repaint';

/** Beyond this, the lines that are left after condensing take longer to draw than the screen that they leave. */
const TEXT_LENGTH = 96 * 1024;
/** xterm lets the process answer between writes, but never within one. */
const PIECE_LENGTH = 16 * 1024;

/** Follows a recording in order to take snapshots of it. An emulator is started only once the output calls for one. */
export class Screen {
  private terminal?: Terminal;
  /** What the emulator has not been given. */
  private text = '';

  constructor(public size: TerminalSize) {}

  get isPainted(): boolean {
    return this.terminal !== undefined;
  }

  /** Gives the length of what had to be emulated, which is what drawing it would cost a viewer. */
  async write(output: string): Promise<number> {
    this.text = condense(this.text + output, this.size.rows);
    return this.terminal || this.text.length > TEXT_LENGTH || paints(this.text) ? this.emulate() : 0;
  }

  async resize(size: TerminalSize): Promise<void> {
    await this.emulate();
    this.terminal?.resize(size.cols, size.rows);
    this.size = size;
  }

  /** Output that brings an empty terminal of this size to the same state. */
  snapshot(): string {
    return (this.terminal ? repaint(this.terminal) : '') + this.text;
  }

  close(): void {
    this.terminal?.dispose();
  }

  private async emulate(): Promise<number> {
    this.terminal ??= (await import('./emulator')).openEmulator(this.size);
    const { terminal } = this;
    const [whole, rest] = splitUnfinished(this.text);
    this.text = rest;
    for (let at = 0; at < whole.length; at += PIECE_LENGTH) terminal.write(whole.slice(at, at + PIECE_LENGTH));
    if (whole) await new Promise<void>((resolve) => terminal.write('', resolve));
    return whole.length;
  }
}
