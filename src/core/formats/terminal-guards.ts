/** Scrolling, inserting and deleting lines, tabs and repeating a character: xterm does each as often as it is told. */
const COUNTED = ['S', 'T', 'L', 'M', 'I', 'Z', 'b'];
const LARGEST_COUNT = 10_000;

const [ERASE_ABOVE, ERASE_ALL] = [1, 2];

interface Emulator {
  cols: number;
  rows: number;
  buffer: { active: { cursorX: number; cursorY: number } };
  onResize(listener: () => void): unknown;
  parser: {
    registerCsiHandler(id: { prefix?: string; final: string }, handle: (counts: unknown[]) => boolean): unknown;
  };
}

interface HiddenLine {
  getWidth(x: number): number;
  setCell(x: number, cell: unknown): void;
  resize(cols: number, filler: unknown): void;
}

interface HiddenBuffer {
  lines: { length: number; maxLength: number; get(y: number): HiddenLine };
  ybase: number;
  savedX: number;
  savedY: number;
  getNullCell(): unknown;
}

interface Hidden {
  _core: {
    _inputHandler: { eraseInDisplay(how: { params: number[] }): boolean };
    buffers: { normal: HiddenBuffer; alt: HiddenBuffer };
  };
}

/** Keeps xterm, with a screen or without, from the output and the sizes that it would hang, throw or go wrong on. */
export function guardTerminal(terminal: Emulator): void {
  const { parser, buffer } = terminal;
  // A count beyond any screen would hold up its process for minutes.
  for (const final of COUNTED) parser.registerCsiHandler({ final }, ([count]) => Number(count) > LARGEST_COUNT);
  // Erasing up to the very last cell, it looks for the line below. To erase everything comes to the same.
  const erase = ([part]: unknown[]): boolean =>
    part === ERASE_ABOVE &&
    buffer.active.cursorX >= terminal.cols - 1 &&
    buffer.active.cursorY === terminal.rows - 1 &&
    (terminal as unknown as Hidden)._core._inputHandler.eraseInDisplay({ params: [ERASE_ALL] });
  for (const prefix of [undefined, '?']) parser.registerCsiHandler({ prefix, final: 'J' }, erase);
  let { cols } = terminal;
  terminal.onResize(() => {
    trimToSize(terminal, Math.min(cols, terminal.cols));
    ({ cols } = terminal);
  });
}

/**
 * A resize leaves things beyond the edges: half a wide letter, a saved cursor, and the alternate screen's cells and lines.
 * They would show later on, and no keyframe can hold them.
 */
function trimToSize(terminal: Emulator, narrowerCols: number): void {
  const { cols, rows } = terminal;
  const { normal, alt } = (terminal as unknown as Hidden)._core.buffers;
  alt.lines.maxLength = rows;
  for (const buffer of [normal, alt]) {
    buffer.savedX = Math.min(buffer.savedX, narrowerCols - 1);
    buffer.savedY = Math.min(buffer.savedY, buffer.ybase + rows - 1);
    for (let y = 0; y < buffer.lines.length; y++) {
      const line = buffer.lines.get(y);
      line.resize(cols, buffer.getNullCell());
      if (line.getWidth(cols - 1) > 1) line.setCell(cols - 1, buffer.getNullCell());
    }
  }
}
