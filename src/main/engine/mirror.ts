import { SerializeAddon } from '@xterm/addon-serialize';
import xterm from '@xterm/headless';
import type { TerminalChunk, TerminalSize } from '../../core/api/models';
import { guardTerminal } from '../../core/formats/terminal-guards';
import { TERMINAL } from '../system/terminal';

/** Output can arrive faster than it is parsed. Beyond this much, the mirror passes over it. */
const BACKLOG_LENGTH = 8 * 2 ** 20;
/** Modes that the serialiser leaves out: whether the cursor shows, and how the mouse is reported. */
const KEPT_MODES = [25, 1006];

/** A terminal that nobody sees. It alone answers an agent's queries, and a viewer that comes late starts from it. */
export class Mirror {
  private readonly terminal = new xterm.Terminal({
    ...TERMINAL,
    scrollback: 2000,
    allowProposedApi: true,
    logLevel: 'off',
  });
  private readonly serialiser = new SerializeAddon();
  private readonly modes = new Map<number, string>();
  private backlog = 0;
  /** How much of the recording is on the screen. */
  private offset = 0;

  constructor(answer: (text: string) => void) {
    this.terminal.loadAddon(this.serialiser);
    this.terminal.onData(answer);
    guardTerminal(this.terminal);
    for (const final of ['h', 'l']) {
      this.terminal.parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
        for (const mode of KEPT_MODES) if (modes.includes(mode)) this.modes.set(mode, `\x1b[?${mode}${final}`);
        return false;
      });
    }
  }

  show(output: string, offset: number): void {
    if (this.backlog > BACKLOG_LENGTH) return;
    this.backlog += output.length;
    this.terminal.write(output, () => {
      this.backlog -= output.length;
      this.offset = offset;
    });
  }

  resize({ cols, rows }: TerminalSize, offset: number): void {
    // Queued, so that earlier output is laid out at the size that it was written for.
    this.terminal.write('', () => {
      this.terminal.resize(cols, rows);
      this.offset = offset;
    });
  }

  /** Resets a viewer's terminal and draws the screen as it stands. */
  snapshot(): TerminalChunk {
    const { cols, rows } = this.terminal;
    return {
      text: `\x1bc${this.serialiser.serialize()}${[...this.modes.values()].join('')}`,
      resizes: [{ at: 0, cols, rows }],
      offset: this.offset,
      skipped: false,
      ended: false,
    };
  }

  close(): void {
    this.terminal.write('', () => this.terminal.dispose());
  }
}
