import { Terminal } from '@xterm/xterm';
import { measureOnCanvas, shareStylesOf, skipAbsentSelections, writeNow } from './internals';
import { DARK, terminalTheme } from './theme';

const WARM_UP_ROUNDS = 8;
const EXERCISE = `\x1b[24;1H\x1b[K\x1b[1;32m✓\x1b[0m ${'Text that wraps. '.repeat(6)}\r\n`;

let prepared: Promise<string> | undefined;

/** Sets up what all terminals share, once, and gives their font. */
export function prepareTerminals(): Promise<string> {
  prepared ??= prepare();
  return prepared;
}

async function prepare(): Promise<string> {
  const fontFamily = getComputedStyle(document.documentElement).getPropertyValue('--mono');
  // The cell is measured once, so the font has to be there first.
  await document.fonts.load(`1em ${fontFamily}`);
  const model = new Terminal({ fontFamily, logLevel: 'off', theme: terminalTheme() });
  model.open(document.createElement('div'));
  shareStylesOf(model);
  measureOnCanvas(model);
  skipAbsentSelections(model);
  DARK.addEventListener('change', () => {
    model.options.theme = terminalTheme();
  });
  void warmUp(model);
  return fontFamily;
}

/** xterm draws its first output slowly, so it is given some while the page has nothing to do. */
async function warmUp(model: Terminal): Promise<void> {
  for (let round = 0; round < WARM_UP_ROUNDS; round += 1) {
    await new Promise((resolve) => requestIdleCallback(resolve));
    writeNow(model, EXERCISE.repeat(100));
    model.reset();
  }
}
