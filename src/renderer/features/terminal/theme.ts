import type { ITheme } from '@xterm/xterm';
import { colourOf } from '../../ui/colours';

export function terminalTheme(): ITheme {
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
