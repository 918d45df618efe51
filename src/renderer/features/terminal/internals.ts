// xterm 6.0 does some things in ways that a page with many terminals cannot afford, and has no options for them. This
// file reaches into its private parts, which is why its version is pinned.
import type { Terminal } from '@xterm/xterm';

interface WidthCache {
  _font: string;
  _fontSize: number;
  _measure(this: WidthCache, character: string, variant: number): number;
}

interface Renderer {
  _terminalSelector: string;
  _rowContainer: HTMLElement;
  _themeStyleElement?: HTMLElement;
  _dimensionsStyleElement?: HTMLElement;
  _widthCache: WidthCache;
  _element: HTMLElement;
  _optionsService: { rawOptions: { fontSize: number } };
  handleSelectionChanged(this: Renderer, start: unknown, ...rest: unknown[]): void;
  _injectCss(this: Renderer): void;
  _updateDimensions(this: Renderer): void;
}

interface Core {
  _renderService: { _renderer: { value: Renderer } };
  _viewport: { _sync(): void };
  _writeBuffer: { writeSync(text: string): void; _onWriteParsed: { fire(): void } };
}

/** In the order of xterm's numbers for them. */
const FONT_VARIANTS = ['', 'bold', 'italic', 'italic bold'];

function coreOf(terminal: Terminal): Core {
  return (terminal as unknown as { _core: Core })._core;
}

/**
 * Makes all later terminals use the style sheets of this one, which is open but not in the page. Each would add 800 rules
 * of its own, and write them anew at each change of size, upon which the whole page works out its styles again.
 */
export function shareStylesOf(model: Terminal): void {
  const renderer = coreOf(model)._renderService._renderer.value;
  const shared: Renderer = Object.getPrototypeOf(renderer);
  const { _injectCss, _updateDimensions } = shared;
  Object.assign(renderer, { _injectCss, _updateDimensions });
  document.head.append(renderer._dimensionsStyleElement as HTMLElement, renderer._themeStyleElement as HTMLElement);

  shared._injectCss = function (): void {
    this._themeStyleElement ??= document.createElement('style');
    this._element.classList.add(renderer._terminalSelector.slice(1));
    this._rowContainer.style.fontSize = `${this._optionsService.rawOptions.fontSize}px`;
  };
  shared._updateDimensions = function (): void {
    this._dimensionsStyleElement ??= document.createElement('style');
    _updateDimensions.call(this);
  };
}

/** For all terminals. They would have the page laid out once for each new character. */
export function measureOnCanvas(model: Terminal): void {
  const shared: WidthCache = Object.getPrototypeOf(coreOf(model)._renderService._renderer.value._widthCache);
  const pen = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  shared._measure = function (character: string, variant: number): number {
    pen.font = `${FONT_VARIANTS[variant]} ${this._fontSize}px ${this._font}`;
    return pen.measureText(character).width;
  };
}

/** For all terminals. After each scroll, they would draw every row a second time for a selection that they do not have. */
export function skipAbsentSelections(model: Terminal): void {
  const shared: Renderer = Object.getPrototypeOf(coreOf(model)._renderService._renderer.value);
  const { handleSelectionChanged } = shared;
  const selecting = new WeakSet<Renderer>();
  shared.handleSelectionChanged = function (start: unknown, ...rest: unknown[]): void {
    if (start ? selecting.add(this) : selecting.delete(this)) handleSelectionChanged.call(this, start, ...rest);
  };
}

/**
 * Use this in place of `write`, and never both. That picks its own moment, by a timer that neither gives way to a click
 * nor stops when the terminal closes. It also moves the scroll bar for each line.
 */
export function writeNow(terminal: Terminal, text: string): void {
  const { _writeBuffer: buffer, _viewport: viewport } = coreOf(terminal);
  const sync = viewport._sync;
  let hasScrolled = false;
  viewport._sync = (): void => {
    hasScrolled = true;
  };
  if (text) buffer.writeSync(text);
  viewport._sync = sync;
  if (hasScrolled) viewport._sync();
  // A search then looks again.
  buffer._onWriteParsed.fire();
}
