import type { ITheme } from '@xterm/xterm';
import { colourOf } from '../../ui/colours';

export const DARK: MediaQueryList = matchMedia('(prefers-color-scheme: dark)');

/** By whether it is the dark one. Reading a colour makes the page work out its styles. */
const themes = new Map<boolean, ITheme>();

export function terminalTheme(): ITheme {
  const theme = themes.get(DARK.matches) ?? readTheme();
  themes.set(DARK.matches, theme);
  return theme;
}

function readTheme(): ITheme {
  const hue = (name: string, token: string): ITheme => ({
    [name.toLowerCase()]: colourOf(token),
    [`bright${name}`]: colourOf(token),
  });
  return {
    background: colourOf('terminal'),
    foreground: colourOf('text'),
    selectionBackground: colourOf('terminal-selection'),
    scrollbarSliderBackground: colourOf('border-strong'),
    cursor: colourOf('text'),
    ...hue('Black', 'text-faint'),
    ...hue('Red', 'bad'),
    ...hue('Green', 'good'),
    ...hue('Yellow', 'attention'),
    ...hue('Blue', 'ansi-blue'),
    ...hue('Magenta', 'ansi-magenta'),
    ...hue('Cyan', 'ansi-cyan'),
    ...hue('White', 'text-soft'),
  };
}
