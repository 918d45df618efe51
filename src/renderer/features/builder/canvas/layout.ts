import type { Rect, XYPosition } from '@xyflow/react';
import { create } from 'zustand';
import type { FlowOutline } from '../../../../core/builder/draft';
import { pointOf } from '../../../../core/builder/positions';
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

/** `isHeld` keeps the view still once a loop has been put somewhere. Each new `refit` brings all of them into view. */
export const useView = create(() => ({ isHeld: false, refit: 0 }));

export function holdView(): void {
  useView.setState({ isHeld: true });
}

export function refitView(): void {
  useView.setState(({ refit }) => ({ isHeld: false, refit: refit + 1 }));
}

/** Whether the person has put any loop in its place. */
export function isArranged({ loops }: FlowOutline): boolean {
  return Object.values(loops).some(({ values }) => pointOf(values));
}

export function cardsOf(outline: FlowOutline): Card[] {
  const cards = tidyCards(outline);
  if (!isArranged(outline)) return cards;
  const points = cards.map(({ key }) => pointOf(outline.loops[key]?.values ?? {}));
  const standing = cards.flatMap((card, at) => (points[at] ? Object.assign(card, points[at]) : []));
  for (const card of cards.filter((_, at) => !points[at]))
    standing.push(Object.assign(card, freePoint(card, standing)));
  return cards;
}

function tidyCards(outline: FlowOutline): Card[] {
  const { loops } = outline.flow;
  const stages = loops.map(({ key }) => stageNames(outline, key));
  // Cards that are laid out as equally tall have their headings level.
  const height = cardHeight(Math.max(1, ...stages.map((names) => names.length)));
  const placed = loops.map((loop) => ({ loop, rect: { x: 0, y: 0, width: CARD.width, height } }));
  if (placed.length > 0) placeLoops(placed, GAP);
  return placed.map(({ loop: { key, name, fedBy }, rect }, at) => ({
    ...rect,
    key,
    name,
    fedBy,
    stages: stages[at] ?? [],
    height: cardHeight(stages[at]?.length || 1),
  }));
}

function overlap(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** Beside the loop that it follows, and below whatever is there already. */
function freePoint(card: Card, standing: Card[]): XYPosition {
  const feeder = standing.find(({ key }) => card.fedBy.includes(key));
  const { x, y } = feeder ? { x: feeder.x + feeder.width + GAP, y: feeder.y } : boundsOf(standing);
  const rect = { ...card, x, y };
  for (const other of standing.toSorted((a, b) => a.y - b.y))
    if (overlap(rect, other)) rect.y = other.y + other.height + GAP / 2;
  return { x, y: rect.y };
}

/** Those on either side of `rect` move away together, if it would cover one of them. */
export function makingRoom(cards: Card[], rect: Rect): Card[] {
  const covered = cards.filter((card) => overlap(card, rect));
  const isLeft = (card: Card): boolean => card.x < rect.x;
  const left = Math.max(0, ...covered.filter(isLeft).map((card) => card.x + card.width + GAP - rect.x));
  const right = Math.max(0, ...covered.map((card) => (isLeft(card) ? 0 : rect.x + rect.width + GAP - card.x)));
  return cards.map((card) => ({ ...card, x: card.x + (isLeft(card) ? -left : right) }));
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
