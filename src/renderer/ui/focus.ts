// When the control that has the focus goes away, the browser drops the focus on the page, and a keyboard starts over.

const PLACES = 'article, li, section, form, header, nav, main, [role=dialog], [role=alertdialog], [role=tabpanel]';
const ROWS = 'article, li';
/** A menu within a dialog within a dialog is as deep as it goes. */
const REMEMBERED = 8;

/** An element that had the focus, then each that held it, with the neighbours that they had. */
type Trail = { element: HTMLElement; neighbours: (Element | null)[] }[];

/** Nothing has the focus but the page, or a place where it was put for want of a control. */
export function isFocusFree(): boolean {
  return document.activeElement?.matches('body, [data-parked]') ?? true;
}

/**
 * Puts a dropped focus on the next card or row, or else on what is left around it. That is never another button, which
 * a second press of the key would set off unseen. Returns the way to stop.
 */
export function keepFocus(): () => void {
  let trails: Trail[] = [];
  let timer = 0;
  // Dialogs and screens that place the focus themselves go first.
  const observer = new MutationObserver(() => {
    clearTimeout(timer);
    timer = window.setTimeout(() => recover(trails));
  });
  const follow = ({ target }: Event): void => {
    if (!(target instanceof HTMLElement)) return;
    const trail = trailOf(target);
    // Only the newest in each dialog or menu, and in the screen below them.
    const layer = trail.at(-1)?.element;
    trails = [trail, ...trails.filter((each) => each.at(-1)?.element !== layer)].slice(0, REMEMBERED);
    observer.disconnect();
    for (const { element } of trail) observer.observe(element.parentNode as Node, { childList: true });
    observer.observe(target, { attributeFilter: ['disabled', 'hidden'] });
  };
  const letGo = ({ target }: Event): void => {
    if (!trails[0]?.[0]?.element.contains(target as Node)) observer.disconnect();
  };
  const stop = new AbortController();
  document.addEventListener('focusin', follow, { signal: stop.signal });
  document.addEventListener('pointerdown', letGo, { signal: stop.signal, capture: true });
  return () => {
    stop.abort();
    observer.disconnect();
    clearTimeout(timer);
  };
}

function trailOf(target: HTMLElement): Trail {
  const trail: Trail = [];
  for (let element: HTMLElement | null = target; element && element !== document.body; element = element.parentElement)
    trail.push({ element, neighbours: [element.nextElementSibling, element.previousElementSibling] });
  return trail;
}

function recover(trails: Trail[]): void {
  if (document.activeElement !== document.body && !document.activeElement?.matches(':disabled')) return;
  const trail = trails.find((each) => each.at(-1)?.element.isConnected);
  const control = trail?.[0]?.element;
  if (!trail || !control) return;
  // A busy button gets the focus back when it is done.
  if (control.isConnected && control.matches('[data-busy]') && trail === trails[0]) return;
  control.focus({ preventScroll: true });
  if (document.activeElement === control && !control.matches(':disabled')) return;

  const at = trail.findIndex(({ element }, depth) => depth > 0 && element.isConnected);
  const row = trail[at - 1]?.neighbours.find((each) => each?.isConnected && each.matches(ROWS));
  const place = row ?? trail[at]?.element.closest(PLACES) ?? document.querySelector('main') ?? trail.at(-1)?.element;
  if (place instanceof HTMLElement) park(place);
}

function park(place: HTMLElement): void {
  if (!place.hasAttribute('tabindex')) {
    place.tabIndex = -1;
    place.dataset.parked = '';
    const leave = (): void => {
      // Another window has the focus, and this place will get it back.
      if (document.activeElement === place) return;
      place.removeAttribute('tabindex');
      delete place.dataset.parked;
      place.removeEventListener('blur', leave);
    };
    place.addEventListener('blur', leave);
  }
  place.focus({ preventScroll: true });
}
