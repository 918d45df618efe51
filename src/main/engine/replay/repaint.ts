// xterm's serialiser loses the scroll region, the saved cursor and the colours behind the alternate screen. Output that
// follows a keyframe depends on all of them.
import type { IBuffer, IBufferCell, IBufferLine, Terminal } from '@xterm/headless';

/** `fg` and `bg` pack all of its attributes. */
type Pen = IBufferCell & { fg: number; bg: number };

interface HiddenBuffer {
  scrollTop: number;
  scrollBottom: number;
  savedX: number;
  savedY: number;
  savedCurAttrData: Pen;
}

/** What xterm's public interface does not tell. */
interface Hidden {
  buffers: { normal: HiddenBuffer; alt: HiddenBuffer };
  coreService: { isCursorHidden: boolean };
  _charsetService: { charset?: object };
  _inputHandler: { _curAttrData: Pen };
}

const CSI = '\x1b[';
const PLAIN = `${CSI}0m`;

/** Output that brings an empty terminal of the same size to the state of this one. */
export function repaint(terminal: Terminal): string {
  const hidden = (terminal as unknown as { _core: Hidden })._core;
  const { buffer, modes, cols } = terminal;
  const isAlternate = buffer.active.type === 'alternate';
  const { scrollTop } = hidden.buffers[isAlternate ? 'alt' : 'normal'];
  const { cursorX, cursorY, baseY } = buffer.active;
  const row = cursorY - (modes.originMode ? scrollTop : 0);
  const line = buffer.active.getLine(baseY + cursorY);
  const { normal, alt } = hidden.buffers;
  return [
    paintBuffer(buffer.normal, normal, cols),
    // Even while it is not shown, the alternate screen keeps its saved cursor.
    `${moveTo(buffer.normal.cursorX, buffer.normal.cursorY)}${PLAIN}${CSI}?47h${CSI}H`,
    paintBuffer(buffer.alternate, alt, cols),
    !isAlternate && `${CSI}?47l`,
    modes.originMode && `${CSI}?6h`,
    cursorX >= cols && line ? moveTo(0, row) + paintPastEnd(line, cols) : moveTo(cursorX, row),
    penOf(hidden._inputHandler._curAttrData),
    modes.insertMode && `${CSI}4h`,
    !modes.wraparoundMode && `${CSI}?7l`,
    hidden._charsetService.charset && '\x1b(0',
    `${CSI}?25${hidden.coreService.isCursorHidden ? 'l' : 'h'}`,
  ]
    .filter(Boolean)
    .join('');
}

function paintBuffer(buffer: IBuffer, hidden: HiddenBuffer, cols: number): string {
  const { savedX, savedY, savedCurAttrData, scrollTop, scrollBottom } = hidden;
  const save = `${CSI}${savedX + 1}G${penOf(savedCurAttrData)}\x1b7${PLAIN}\r`;
  let text = '';
  for (let y = 0; y < buffer.length; y++) {
    // The saved place counts from the first line kept, and may have scrolled off the screen.
    if (y === savedY) text += save;
    // A full buffer is a ring, in which the first line follows the last.
    const [line, next] = [buffer.getLine(y), y + 1 < buffer.length ? buffer.getLine(y + 1) : undefined];
    // A line counts as the rest of the one above only if the cursor ran over into it.
    if (next?.isWrapped) text += `${CSI}${cols}G  ${CSI}A\r`;
    if (line) text += paintLine(line, cols) + PLAIN;
    if (next) text += next.isWrapped ? `\r${CSI}B` : '\r\n';
  }
  if (savedY >= buffer.baseY) text += moveTo(0, savedY - buffer.baseY) + save;
  return `${text}${CSI}${scrollTop + 1};${scrollBottom + 1}r`;
}

function paintLine(line: IBufferLine, cols: number): string {
  const cell = line.getCell(0) as Pen;
  let [text, blanks, fg, bg] = ['', 0, -1, -1];
  const erase = (): void => {
    if (blanks) text += `${CSI}${blanks}X${CSI}${blanks}C`;
    blanks = 0;
  };
  for (let x = 0; x < cols; x += cell.getWidth() || 1) {
    line.getCell(x, cell);
    const characters = cell.getChars();
    if (cell.fg !== fg || cell.bg !== bg) {
      erase();
      text += penOf(cell);
      ({ fg, bg } = cell);
    }
    if (characters) erase();
    else blanks += 1;
    text += characters;
  }
  erase();
  return text;
}

/** Only writing in the last column leaves the cursor beyond it. */
function paintPastEnd(line: IBufferLine, cols: number): string {
  const last = line.getCell(cols - 1);
  return paintLine(line, cols) + (last?.getWidth() && !last.getChars() ? ' ' : '');
}

function moveTo(x: number, y: number): string {
  return `${CSI}${y + 1};${x + 1}H`;
}

function penOf(pen: IBufferCell): string {
  const codes = [
    pen.isBold() && 1,
    pen.isDim() && 2,
    pen.isItalic() && 3,
    pen.isUnderline() && 4,
    pen.isBlink() && 5,
    pen.isInverse() && 7,
    pen.isInvisible() && 8,
    pen.isStrikethrough() && 9,
    pen.isOverline() && 53,
    !pen.isFgDefault() && `38;${colourOf(pen.getFgColor(), pen.isFgRGB())}`,
    !pen.isBgDefault() && `48;${colourOf(pen.getBgColor(), pen.isBgRGB())}`,
  ];
  return `${CSI}${[0, ...codes.filter(Boolean)].join(';')}m`;
}

function colourOf(colour: number, isRgb: boolean): string {
  return isRgb ? `2;${colour >> 16};${(colour >> 8) & 255};${colour & 255}` : `5;${colour}`;
}
