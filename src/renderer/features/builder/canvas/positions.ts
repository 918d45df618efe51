// Once one loop has been put somewhere, every loop's position is written down, so that no other moves by itself.
import type { Rect } from '@xyflow/react';
import type { Edit, FlowOutline, Point } from '../../../../core/builder/draft';
import { edit, isReadable, tryEdit, useBuilder } from '../../../store/builder';
import { addedPlace } from '../../../store/selection';
import { toast } from '../../../ui/Toasts';
import { cardsOf, holdView, isArranged, makingRoom, refitView } from './layout';
import type { Step } from './wiring';

/** How far one press of a key moves a loop. */
const STRIDE = 20;

/** Where a loop's card is let go. `isBetween` if that is on a link or on another card, where room has to be made. */
export interface Landing extends Rect {
  isBetween?: boolean;
}

function pinning(cards: (Point & { key: string })[]): Edit {
  return { kind: 'position', points: Object.fromEntries(cards.map(({ key, x, y }) => [key, { x, y }])) };
}

/** Goes before a change of links, which would otherwise move the loops that have no position yet. */
export function keepingPlaces(outline: FlowOutline): Edit[] {
  return isArranged(outline) ? [pinning(cardsOf(outline))] : [];
}

/** Puts `loop`, or else the one that was added, at `landing`. The others stay where they stood `before`. */
export function landingAt(before: FlowOutline, landing: Landing, loop?: string): Step {
  return (outline) => {
    const key = loop ?? String(addedPlace(before, outline)?.loop);
    const others = cardsOf(before).filter((card) => card.key !== key);
    return [pinning([...(landing.isBetween ? makingRoom(others, landing) : others), { ...landing, key }])];
  };
}

/** For two loops that change places in the order. */
export function swapping(before: FlowOutline, one: string, other: string): Step {
  const keyOf = (key: string): string => (key === one ? other : key === other ? one : key);
  return () =>
    isArranged(before) ? [pinning(cardsOf(before).map((card) => ({ ...card, key: keyOf(card.key) })))] : [];
}

/** Moves the selected loop. Presses that follow one another are undone together. */
export function slideSelection(across: number, down: number): void {
  const { outline, selection } = useBuilder.getState();
  const card = cardsOf(outline).find(({ key }) => key === selection.loop);
  if (!card) return;
  holdView();
  const step = landingAt(outline, { ...card, x: card.x + across * STRIDE, y: card.y + down * STRIDE }, card.key);
  const refusal = tryEdit(step(outline), `position of ${card.key}`);
  if (refusal) toast(refusal);
}

/** Goes back to the automatic layout. */
export function tidy(): void {
  const state = useBuilder.getState();
  const points = Object.fromEntries(Object.keys(state.outline.loops).map((key) => [key, null]));
  if (isReadable(state)) edit({ kind: 'position', points });
  refitView();
}
