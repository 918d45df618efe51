import { Terminal } from '@xterm/xterm';
import { measureOnCanvas, shareStylesOf } from './internals';
import { DARK, terminalTheme } from './theme';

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
  DARK.addEventListener('change', () => {
    model.options.theme = terminalTheme();
  });
  return fontFamily;
}
