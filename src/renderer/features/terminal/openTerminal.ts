import { FitAddon } from '@xterm/addon-fit';
import { SearchAddon } from '@xterm/addon-search';
import { WebLinksAddon } from '@xterm/addon-web-links';
import { type ILinkHandler, Terminal } from '@xterm/xterm';
import { guardTerminal } from '../../../core/formats/terminal-guards';
import { copyText } from '../../ui/CopyButton';
import { useFontSize } from './fontSize';
import { terminalTheme } from './theme';
import { refuseTyping } from './typing';
import '@xterm/xterm/css/xterm.css';

export interface OpenedTerminal {
  terminal: Terminal;
  fit: FitAddon;
  search: SearchAddon;
  /** Called when the host or the font changes size. It fits the terminal to the host, until it is replaced. */
  onRoomChange: () => void;
}

const DARK = matchMedia('(prefers-color-scheme: dark)');

const opened = new WeakMap<Element, OpenedTerminal>();

/** The terminal that is open somewhere inside `element`, by which a pane searches and copies whatever it shows. */
export function terminalIn(element: Element | null): OpenedTerminal | undefined {
  const root = element?.querySelector('.xterm');
  return root ? opened.get(root) : undefined;
}

/**
 * Opens a terminal that follows the theme and the font size until `signal` aborts, or none if it has by then.
 * It starts out mute: nothing listens to its input or its answers to queries, and it has no clipboard addon.
 */
export async function openTerminal(host: HTMLElement, signal: AbortSignal): Promise<OpenedTerminal | undefined> {
  const fontFamily = getComputedStyle(document.documentElement).getPropertyValue('--mono');
  // The cell is measured once, so the font has to be there first.
  await document.fonts.load(`1em ${fontFamily}`);
  if (signal.aborted) return undefined;

  const links = linkHandler(host);
  const terminal = new Terminal({
    fontFamily,
    fontSize: useFontSize.getState().size,
    lineHeight: 1.15,
    scrollback: 5000,
    cursorStyle: 'bar',
    minimumContrastRatio: 4.5,
    logLevel: 'off',
    // For the highlights of a search.
    allowProposedApi: true,
    linkHandler: links,
    theme: terminalTheme(),
  });
  const fit = new FitAddon();
  const search = new SearchAddon();
  for (const addon of [fit, search, new WebLinksAddon(links.activate)]) terminal.loadAddon(addon);
  guardTerminal(terminal);
  terminal.open(host);
  refuseTyping(terminal);
  fit.fit();

  const result: OpenedTerminal = { terminal, fit, search, onRoomChange: () => fit.fit() };
  opened.set(terminal.element as Element, result);
  const sizes = new ResizeObserver(() => result.onRoomChange());
  sizes.observe(host);
  const unsubscribe = useFontSize.subscribe(({ size }) => {
    terminal.options.fontSize = size;
    result.onRoomChange();
  });
  const copy = (event: KeyboardEvent): void => {
    if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== 'c' || !terminal.hasSelection()) return;
    event.preventDefault();
    void copyText(terminal.getSelection());
  };
  host.addEventListener('keydown', copy, { capture: true, signal });
  const retheme = (): void => {
    terminal.options.theme = terminalTheme();
  };
  DARK.addEventListener('change', retheme, { signal });
  signal.addEventListener('abort', () => {
    sizes.disconnect();
    unsubscribe();
    terminal.dispose();
  });
  return result;
}

/** xterm makes links of http and https addresses alone, and the main process holds to that again. */
function linkHandler(host: HTMLElement): ILinkHandler & { activate(event: MouseEvent, address: string): void } {
  return {
    activate: ({ button }: MouseEvent, address: string) => button === 0 && window.open(address),
    // A program can put any words on a link, so its address is shown before the click.
    hover: (_event, address) => host.setAttribute('title', address),
    leave: () => host.removeAttribute('title'),
  };
}
