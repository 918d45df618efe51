import type { KeyboardEvent } from 'react';
import { select, useBuilder } from '../../../store/builder';
import { positionOf, stageNames } from '../../../store/selection';
import { deleteSelection, duplicateSelection, shiftSelection } from './actions';
import { slideSelection, tidy } from './positions';

function walk(across: number, down: number): void {
  const { outline, selection } = useBuilder.getState();
  const at = positionOf(outline, selection);
  const loop = outline.flow.loops[Math.max(0, at.loop) + across]?.key;
  if (loop === undefined) return;
  const names = stageNames(outline, loop);
  select({ loop, stage: names[Math.min(at.stage + down, names.length - 1)] });
}

function inspectField(field: (isStage: boolean) => string): void {
  const { selection } = useBuilder.getState();
  select(selection, { field: field(selection.stage !== undefined) });
}

const KEYS: Record<string, () => void> = {
  arrowup: () => walk(0, -1),
  arrowdown: () => walk(0, 1),
  arrowleft: () => walk(-1, 0),
  arrowright: () => walk(1, 0),
  'alt+arrowup': () => shiftSelection(0, -1),
  'alt+arrowdown': () => shiftSelection(0, 1),
  'alt+arrowleft': () => shiftSelection(-1, 0),
  'alt+arrowright': () => shiftSelection(1, 0),
  'shift+arrowup': () => slideSelection(0, -1),
  'shift+arrowdown': () => slideSelection(0, 1),
  'shift+arrowleft': () => slideSelection(-1, 0),
  'shift+arrowright': () => slideSelection(1, 0),
  enter: () => inspectField(() => 'name'),
  c: () => inspectField((isStage) => (isStage ? 'on_fail' : 'feeds')),
  'mod+d': duplicateSelection,
  delete: deleteSelection,
  backspace: deleteSelection,
  escape: () => select({}),
  t: tidy,
};

export const KEY_WORDS = [
  ['Arrows', 'Go to a loop or stage'],
  ['Alt + arrows', 'Move it earlier or later'],
  ['Shift + arrows', 'Move a loop on the canvas'],
  ['Enter', 'Change its settings. Esc comes back'],
  ['C', 'Connect a loop, or route a failure'],
  ['Ctrl/⌘ + D', 'Duplicate'],
  ['Delete', 'Delete'],
  ['T, F', 'Tidy, zoom to fit'],
  ['F6', 'Go to the next part of the screen'],
];

export function onCanvasKey(event: KeyboardEvent, fit: () => void): void {
  // A dialog is inside the canvas only as React sees it.
  if (!event.currentTarget.contains(event.target as Node)) return;
  const isOnButton = event.target instanceof Element && event.target.closest('button:not(.builder-part), a');
  const chord = `${event.ctrlKey || event.metaKey ? 'mod+' : ''}${event.altKey ? 'alt+' : ''}${event.key.toLowerCase()}`;
  const act = chord === 'f' ? fit : (event.shiftKey && KEYS[`shift+${chord}`]) || KEYS[chord];
  if (!act || (isOnButton && chord === 'enter')) return;
  event.preventDefault();
  act();
}
