// Through the default export, because Node itself finds no named ones in this package.
import xterm, { type Terminal } from '@xterm/headless';
import type { TerminalSize } from '../../../core/api/models';
import { KEPT_LINES } from '../../../core/api/replay';
import { guardTerminal } from '../../../core/formats/terminal-guards';

export function openEmulator(size: TerminalSize): Terminal {
  const terminal = new xterm.Terminal({ ...size, scrollback: KEPT_LINES, allowProposedApi: true, logLevel: 'off' });
  guardTerminal(terminal);
  return terminal;
}
