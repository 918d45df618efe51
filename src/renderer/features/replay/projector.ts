import type { TerminalSize } from '../../../core/api/models';
import { type Frame, KEPT_LINES } from '../../../core/api/replay';
import { api } from '../../store/api';
import type { RunContextValue } from '../run/context';
import { useFontSize } from '../terminal/fontSize';
import type { OpenedTerminal } from '../terminal/openTerminal';

const SMALLEST_FONT = 8;
const REST_MS = 150;
/** Cancels an escape sequence that the last frame ended in, and hides the cursor until the recording shows it. */
const RESET = '\x18\x1b[?25l';

export interface Moment {
  session: number;
  ms: number;
}

/** Keeps a terminal at the moment that was last asked for. Moments asked for while it draws are passed over. */
export class Projector {
  private wanted?: Moment;
  private shown?: Frame & { session: number };
  private isDrawing = false;
  /** Unknown until the first layout. */
  private isInView?: boolean;
  private isStale = false;
  private wantsHistory = false;
  private rest?: number;

  constructor(
    private readonly host: HTMLElement,
    private readonly opened: OpenedTerminal,
    private readonly ref: RunContextValue['ref'],
    private readonly signal: AbortSignal,
    private readonly onError: (cause: unknown) => void,
  ) {
    // As in the terminal that took the keyframes, because the place of a saved cursor depends on it.
    opened.terminal.options.scrollback = KEPT_LINES;
    opened.onRoomChange = () => this.fit();
    this.watchView();
  }

  show(moment: Moment | undefined): void {
    this.wanted = moment;
    this.catchUp().catch(this.onError);
  }

  /**
   * xterm stops measuring a terminal that is out of view. Written to after a resize, it then takes its own scrolling
   * for the person's and stays on the first lines. So nothing is drawn out of view, and all is drawn anew on return.
   */
  private watchView(): void {
    const views = new IntersectionObserver((entries) => {
      this.isInView = entries.at(-1)?.isIntersecting;
      this.isStale = true;
      this.show(this.wanted);
    });
    views.observe(this.host.querySelector('.xterm-screen') as Element);
    this.signal.addEventListener('abort', () => views.disconnect());
  }

  private async catchUp(): Promise<void> {
    if (this.isDrawing || this.isInView === undefined) return;
    this.isDrawing = true;
    while (this.isInView && this.wanted && !this.shows(this.wanted) && !this.signal.aborted) {
      this.host.ariaBusy = 'true';
      await this.draw(this.wanted);
    }
    if (this.host.ariaBusy === 'true') this.host.ariaBusy = 'false';
    this.isDrawing = false;
  }

  private shows({ session, ms }: Moment): boolean {
    return !this.isStale && this.shown?.session === session && this.shown.sinceMs <= ms && ms < this.shown.untilMs;
  }

  private async draw({ session, ms }: Moment): Promise<void> {
    const { terminal } = this.opened;
    const bookmark = !this.isStale && this.shown?.session === session ? this.shown.bookmark : undefined;
    // What the pane shows comes first. A drag of the playhead never gets to the lines above that.
    const lines = this.wantsHistory ? undefined : Math.ceil(this.host.clientHeight / useFontSize.getState().size);
    [this.isStale, this.wantsHistory] = [false, false];
    const frame = await api.replay.frame({ ...this.ref, session, ms, bookmark, lines });
    if (this.signal.aborted) return;
    if (frame.isFresh) clearTimeout(this.rest);
    if (frame.isShort) this.rest = window.setTimeout(() => this.drawHistory(), REST_MS);
    const { isPainted } = frame.bookmark;
    const wasPainted = this.shown?.bookmark.isPainted;
    this.shown = { ...frame, session };
    const size = isPainted ? frame.strokes.findLast((stroke) => typeof stroke !== 'string') : undefined;
    // Measured first, because any change to the terminal makes the page work out its styles again.
    const fontSize = size && this.fontSizeFor(size);
    // xterm queues output. A reset that did not wait in that queue would leave the screen blank until the output is read.
    const inOrder = (change: () => void): void => terminal.write('', () => this.signal.aborted || change());
    if (frame.isFresh) {
      inOrder(() => {
        terminal.reset();
        this.host.toggleAttribute('data-painted', isPainted);
        if (wasPainted && !isPainted) this.fit();
      });
      terminal.write(RESET);
    }
    if (fontSize)
      inOrder(() => {
        terminal.options.fontSize = fontSize;
      });
    for (const stroke of frame.strokes) {
      // In one piece, so that no time goes to painting half of it. A frame's size is bounded.
      if (typeof stroke === 'string') terminal.write(stroke);
      else if (isPainted) inOrder(() => terminal.resize(stroke.cols, stroke.rows));
    }
    await new Promise<void>((resolve) => terminal.write('', resolve));
    // It has the page laid out, which the frame does anyway.
    if (isPainted) requestAnimationFrame(() => this.signal.aborted || this.scrollToLastLine());
  }

  private drawHistory(): void {
    [this.isStale, this.wantsHistory] = [true, true];
    this.show(this.wanted);
  }

  /** A painted screen keeps its size, so its letters shrink. If that is not enough, it scrolls to its last line. */
  private fit(): void {
    const { terminal, fit } = this.opened;
    if (this.shown?.bookmark.isPainted) {
      terminal.options.fontSize = this.fontSizeFor(terminal);
      this.scrollToLastLine();
    } else {
      terminal.options.fontSize = useFontSize.getState().size;
      fit.fit();
      // Left where a painted screen had it, the host could hide all of this shorter one.
      this.host.scrollTop = 0;
    }
  }

  private fontSizeFor({ cols, rows }: TerminalSize): number {
    const preferred = useFontSize.getState().size;
    const size = this.opened.terminal.options.fontSize ?? preferred;
    const room = this.opened.fit.proposeDimensions();
    if (!room) return size;
    const fitting = Math.floor(size * Math.min(room.cols / cols, room.rows / rows));
    // Cells are whole pixels, so it grows only with room to spare. Otherwise it would swing between two sizes.
    return Math.max(SMALLEST_FONT, Math.min(preferred, fitting > size ? Math.max(size, fitting - 1) : fitting));
  }

  private scrollToLastLine(): void {
    const { rows, buffer } = this.opened.terminal;
    let used = rows;
    while (used > 1 && !buffer.active.getLine(buffer.active.baseY + used - 1)?.translateToString(true)) used -= 1;
    this.host.scrollTop = (this.host.scrollHeight * used) / rows - this.host.clientHeight;
  }
}
