import type { Terminal } from '@xterm/xterm';

/** Tab belongs to the agent, so this key leads out of the terminal. */
export const LEAVE_KEY = 'F6';
/** What agents take as a new line that does not send the message. */
const SOFT_RETURN = '\x1b\r';
const SHOW_CURSOR = '\x1b[?25h';
const HIDE_CURSOR = '\x1b[?25l';
const QUERIES = [
  { final: 'c' },
  { prefix: '>', final: 'c' },
  { final: 'n' },
  { prefix: '?', final: 'n' },
  { intermediates: '$', final: 'p' },
  { prefix: '?', intermediates: '$', final: 'p' },
  { prefix: '>', final: 'q' },
];
const COLOUR_CODES = [4, 10, 11, 12];

/** Hands over what the person types and pastes, and nothing else: the engine's mirror answers the agent's queries. */
export function takeTyping(terminal: Terminal, send: (keys: string) => void): void {
  for (const query of QUERIES) terminal.parser.registerCsiHandler(query, () => true);
  for (const code of COLOUR_CODES) terminal.parser.registerOscHandler(code, () => true);
  terminal.parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true);
  passKeys(terminal, send);
}

/** Hands over typing, and with it the terminal's own answers to queries. */
export function passKeys(terminal: Terminal, send: (keys: string) => void): void {
  terminal.options.disableStdin = false;
  terminal.options.cursorInactiveStyle = 'outline';
  terminal.write(SHOW_CURSOR);
  terminal.textarea?.setAttribute('aria-label', `Type to the agent. ${LEAVE_KEY} leaves the terminal.`);
  terminal.onData(send);
  terminal.attachCustomKeyEventHandler((event) => {
    if (event.key === 'Enter' && event.shiftKey) {
      if (event.type === 'keydown') terminal.input(SOFT_RETURN);
      event.preventDefault();
      return false;
    }
    if (event.key === LEAVE_KEY) terminal.element?.closest('.job-terminal')?.querySelector('button')?.focus();
    // Paste, and Copy while there is a selection, work as they do in any other text box.
    const key = event.ctrlKey && !event.altKey ? event.key.toLowerCase() : '';
    return !(event.key === LEAVE_KEY || key === 'v' || (key === 'c' && terminal.hasSelection()));
  });
}

/** Keys are left to the window, so that Tab moves on and Copy copies. Shift with Page Up or Down scrolls. */
export function refuseTyping(terminal: Terminal): void {
  terminal.options.disableStdin = true;
  terminal.options.cursorInactiveStyle = 'none';
  terminal.write(HIDE_CURSOR);
  terminal.attachCustomKeyEventHandler((event) => event.shiftKey && event.key.startsWith('Page'));
  terminal.textarea?.setAttribute('aria-label', 'Terminal output');
}

export function focusTerminal(session: number): void {
  document.querySelector<HTMLElement>(`[data-job="${session}"] textarea`)?.focus();
}
