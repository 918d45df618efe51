import { useCallback, useRef } from 'react';

/** In order. Mark a main action `data-weighty` where a stray Enter must not set it off. */
const WANTED = [
  ':is(input, textarea, select):enabled:not([readonly], [type=hidden], [aria-hidden=true], .monaco-editor *, .xterm *)',
  '.dialog-actions > [data-variant=primary]:enabled:not([data-weighty])',
  '.dialog-actions:has(> [data-weighty], > [data-variant=danger]) > [data-variant=secondary]:enabled',
  'section[tabindex="0"]',
];

function firstIn(dialog: HTMLElement): HTMLElement {
  const found = WANTED.flatMap((selector) => [...dialog.querySelectorAll<HTMLElement>(selector)]);
  const first = found.find((each) => !each.closest('.dialog-heading') && each.checkVisibility()) ?? dialog;
  // Of a set of choices, the one that is picked takes the focus.
  return (first.matches('[type=radio]') && first.closest('fieldset')?.querySelector<HTMLElement>(':checked')) || first;
}

/** For a dialog's popup: the focus starts in its first field, or else on its safe main action, also where those load late. */
export function useFirstFocus(): {
  ref: (dialog: HTMLDivElement) => () => void;
  initialFocus: () => HTMLElement | null;
} {
  const popup = useRef<HTMLElement>(null);
  const placed = useRef<HTMLElement>(null);
  const ref = useCallback((dialog: HTMLDivElement) => {
    popup.current = dialog;
    const observer = new MutationObserver(() => {
      if (!placed.current || document.activeElement !== placed.current) return;
      placed.current = firstIn(dialog);
      placed.current.focus();
    });
    observer.observe(dialog, { childList: true, subtree: true, attributeFilter: ['disabled'] });
    const stop = (): void => observer.disconnect();
    for (const type of ['keydown', 'pointerdown', 'input'])
      dialog.addEventListener(type, stop, { capture: true, once: true });
    return stop;
  }, []);
  const initialFocus = useCallback(() => {
    const [dialog, active] = [popup.current, document.activeElement];
    // What is in it has taken the focus by itself.
    if (!dialog || (active !== dialog && active !== placed.current && dialog.contains(active)))
      return active as HTMLElement;
    placed.current = firstIn(dialog);
    return placed.current;
  }, []);
  return { ref, initialFocus };
}
