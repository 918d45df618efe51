import type { Rect, XYPosition } from '@xyflow/react';
import { create } from 'zustand';
import type { FlowOutline } from '../../../../core/builder/draft';
import { stageNames } from '../../../store/selection';
import { placeLoops } from '../../graph/flowLayout';
import { CARD, cardHeight } from '../../graph/LoopCard';

/** Wide enough to drop a loop into, and for the routes beside a card. */
export const GAP = 64;

export interface Card extends Rect {
  key: string;
  name: string;
  stages: string[];
  fedBy: string[];
}

/** How far the person has pushed each card from its tidy place. The file has no say in this. */
export const useNudges = create<{ nudges: Map<string, XYPosition>; tidied: number }>()(() => ({
  nudges: new Map(),
  tidied: 0,
}));

export function nudge(key: string, by: XYPosition): void {
  const { nudges } = useNudges.getState();
  const { x, y } = nudges.get(key) ?? { x: 0, y: 0 };
  useNudges.setState({ nudges: new Map(nudges).set(key, { x: x + by.x, y: y + by.y }) });
}

export function tidy(): void {
  useNudges.setState(({ tidied }) => ({ nudges: new Map(), tidied: tidied + 1 }));
}

export function cardsOf(outline: FlowOutline, nudges: Map<string, XYPosition>): Card[] {
  const { loops } = outline.flow;
  const stages = loops.map(({ key }) => stageNames(outline, key));
  // Cards that are laid out as equally tall have their headings level.
  const height = cardHeight(Math.max(1, ...stages.map((names) => names.length)));
  const placed = loops.map((loop) => ({ loop, rect: { x: 0, y: 0, width: CARD.width, height } }));
  if (placed.length > 0) placeLoops(placed, GAP);
  return placed.map(({ loop: { key, name, fedBy }, rect }, at) => ({
    key,
    name,
    fedBy,
    stages: stages[at] ?? [],
    x: rect.x + (nudges.get(key)?.x ?? 0),
    y: rect.y + (nudges.get(key)?.y ?? 0),
    width: CARD.width,
    height: cardHeight(stages[at]?.length || 1),
  }));
}

/** A stage's line or, at -1, the heading. */
export function rowRect({ x, y, width }: Card, at: number): Rect {
  return at < 0
    ? { x, y, width, height: CARD.heading }
    : { x, y: y + CARD.heading + at * CARD.row, width, height: CARD.row };
}

/** In stages from the top of the first: 1.5 is the middle of the second. */
export function depthIn(card: Card, { y }: XYPosition): number {
  return (y - card.y - CARD.heading) / CARD.row;
}

export function cardAt(cards: Card[], { x, y }: XYPosition, margin = 12): Card | undefined {
  return cards.findLast(
    (card) =>
      Math.abs(x - card.x - card.width / 2) < card.width / 2 + margin &&
      Math.abs(y - card.y - card.height / 2) < card.height / 2 + margin,
  );
}

export function boundsOf(cards: Rect[]): Rect {
  if (cards.length === 0) return { x: 0, y: 0, width: CARD.width, height: CARD.heading };
  const x = Math.min(...cards.map((card) => card.x));
  const y = Math.min(...cards.map((card) => card.y));
  return {
    x,
    y,
    width: Math.max(...cards.map((card) => card.x + card.width)) - x + GAP / 2,
    height: Math.max(...cards.map((card) => card.y + card.height)) - y + GAP / 2,
  };
}
