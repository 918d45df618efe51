// Spec Kit and Kiro run from top to bottom, and explain that order in prose about phases, stories and libraries.
import type { Statement } from '../document';
import { REMARK } from './dependency-line';
import type { Row } from './rows';

const TASK = /\bT\d{2,}|\btasks? #?\d|(?<![\w.]|phase |story )\d+\.\d+\b(?!\.\d)/gi;
const ORDER = /depend|\bblock|requir|\bneed|\bwait|before|after|preced|follow|first|until|->|→/i;
const SIDE_BY_SIDE = /parallel|concurrent|simultaneous|together|independent|any order|no dependenc|\|\|/i;

/** The line tries to say that one task comes after another. Ids in brackets only tell what a phase holds. */
export function ordersTasks({ kind, content }: Row): boolean {
  const words = content.replace(REMARK, '');
  const named = words.match(TASK)?.length ?? 0;
  if (kind === 'code') return named > 1 && /depends? on|blocks/i.test(words);
  return named > 0 && ORDER.test(words) && !SIDE_BY_SIDE.test(words);
}

/** "Depends on: Phase 2" and "Models before services" are not about tasks, where "Depends on: T099" is. */
export function isProse({ relations }: Statement): boolean {
  return !relations.some(({ before, after }) =>
    [...before, ...after].some((name) => typeof name === 'string' && /^(T-?|task-?)?\d[\d.]*[a-z]?$/i.test(name)),
  );
}
