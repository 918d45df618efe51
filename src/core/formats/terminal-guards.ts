/** Scrolling, inserting and deleting lines, tabs and repeating a character: xterm does each as often as it is told. */
const COUNTED = ['S', 'T', 'L', 'M', 'I', 'Z', 'b'];
const LARGEST_COUNT = 10_000;

const [ERASE_ABOVE, ERASE_ALL] = [1, 2];

interface Emulator {
  cols: number;
  rows: number;
  buffer: { active: { cursorX: number; cursorY: number } };
  parser: {
    registerCsiHandler(id: { prefix?: string; final: string }, handle: (counts: unknown[]) => boolean): unknown;
  };
}

interface Hidden {
  _core: { _inputHandler: { eraseInDisplay(how: { params: number[] }): boolean } };
}

/** Keeps xterm, with a screen or without, from the output that it would hang or throw on. */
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
}
