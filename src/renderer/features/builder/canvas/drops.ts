import type { Rect, XYPosition } from '@xyflow/react';
import { stagesOf } from '../../../../core/builder/values';
import { CARD, cardHeight } from '../../graph/LoopCard';
import type { Piece } from '../pieces';
import { type Card, cardAt, depthIn, GAP, rowRect } from './layout';
import type { Landing } from './positions';
import type { Gap } from './wiring';

export type Dragged = { piece: Piece } | { loop: string; stage?: string };

/** A place among a loop's stages, or among the loops: after `from`, before `to`, or on the link between them. */
export type Slot = { loop: string; index: number } | Gap;

export interface Drop {
  slot: Slot;
  words: string;
  /** Where to draw the line that shows it. There is none in the open. */
  mark?: Rect;
}

const LINE = 3;
/** How near to the middle of a link counts as on it. */
const REACH = 44;

/** What letting go at this point would do. Nothing from the palette is ever dropped in vain. */
export function dropAt(all: Card[], point: XYPosition, dragged: Dragged): Drop | undefined {
  const isNew = 'piece' in dragged;
  const isStage = isNew ? 'stage' in dragged.piece : dragged.stage !== undefined;
  const cards = isNew || isStage ? all : all.filter(({ key }) => key !== dragged.loop);
  const card = cardAt(cards, point);
  if (isStage && card) return amongStages(card, point);
  if (!isNew) return isStage ? undefined : (onLink(cards, point) ?? (card && besideCard(cards, card, point)));
  return onLink(cards, point) ?? (card ? besideCard(cards, card, point) : inTheOpen(cards, point));
}

/** Where the card of a loop would come to stand. `grip` is the point of it that is held, from its corner. */
export function landingOf(
  cards: Card[],
  { x, y }: XYPosition,
  dragged: Dragged,
  grip: XYPosition,
  drop?: Drop,
): Landing | undefined {
  const isStage = drop ? 'loop' in drop.slot : 'stage' in dragged && dragged.stage !== undefined;
  if (isStage) return undefined;
  const height = heightOf(cards, dragged);
  return { x: x - grip.x, y: y - grip.y, width: CARD.width, height, isBetween: drop?.mark !== undefined };
}

function heightOf(cards: Card[], dragged: Dragged): number {
  if ('loop' in dragged) return cards.find(({ key }) => key === dragged.loop)?.height ?? 0;
  return cardHeight('loop' in dragged.piece ? stagesOf(dragged.piece.loop.values ?? {}).length : 1);
}

/** A loop is held where it was pressed, and a new one by the middle of its heading. */
export function gripOf(cards: Card[], pressed: XYPosition, dragged: Dragged): XYPosition {
  const card = 'loop' in dragged && cards.find(({ key }) => key === dragged.loop);
  return card ? { x: pressed.x - card.x, y: pressed.y - card.y } : { x: CARD.width / 2, y: CARD.heading / 2 };
}

function amongStages(card: Card, point: XYPosition): Drop {
  const index = Math.min(card.stages.length, Math.max(0, Math.round(depthIn(card, point))));
  const { x, y, width } = rowRect(card, index);
  const words = index === 0 ? `First in ${card.name}` : `After ${card.stages[index - 1]}`;
  return { slot: { loop: card.key, index }, words, mark: { x, y: y - LINE / 2, width, height: LINE } };
}

function upright(x: number, y: number): Rect {
  return { x, y, width: LINE, height: CARD.heading };
}

function between(from: Card, to: Card): Drop & { mark: Rect } {
  const mark = upright((from.x + from.width + to.x) / 2, (from.y + to.y) / 2);
  return { slot: { from: from.key, to: to.key }, words: `Between ${from.name} and ${to.name}`, mark };
}

function onLink(cards: Card[], { x, y }: XYPosition): Drop | undefined {
  return cards
    .flatMap((to) => cards.filter(({ key }) => to.fedBy.includes(key)).map((from) => between(from, to)))
    .find(({ mark }) => Math.hypot(x - mark.x, y - mark.y - mark.height / 2) < REACH);
}

function followersOf(cards: Card[], { key }: Card): Card[] {
  return cards.filter(({ fedBy }) => fedBy.includes(key));
}

/** Next in the chain, if it is one. */
export function following(cards: Card[], card: Card): Drop {
  const [next, another] = followersOf(cards, card);
  if (next && !another) return between(card, next);
  return {
    slot: { from: card.key },
    words: `After ${card.name}`,
    mark: upright(card.x + card.width + GAP / 2, card.y),
  };
}

function preceding(card: Card): Drop {
  return { slot: { to: card.key }, words: `Before ${card.name}`, mark: upright(card.x - GAP / 2, card.y) };
}

function besideCard(cards: Card[], card: Card, { x }: XYPosition): Drop {
  if (x > card.x + card.width / 2) return following(cards, card);
  const feeder = cards.find(({ key }) => card.fedBy.includes(key));
  return feeder ? between(feeder, card) : preceding(card);
}

/** It follows the nearest loop on its left, as a branch if another loop follows that already. */
function inTheOpen(cards: Card[], { x, y }: XYPosition): Drop {
  const distance = (card: Card): number => Math.hypot(x - card.x - card.width, y - card.y);
  const [nearest] = cards.filter((card) => card.x + card.width < x).sort((a, b) => distance(a) - distance(b));
  const [first] = cards;
  if (!first) return { slot: {}, words: 'Start here' };
  const from = nearest ?? (x < first.x ? undefined : first);
  if (!from) return { ...preceding(first), mark: undefined };
  return {
    slot: { from: from.key },
    words: `${followersOf(cards, from).length ? 'A branch from' : 'After'} ${from.name}`,
  };
}
