// Which of several results is proposed, and why.
import type { Level, Proof } from '../proof/proof';
import type { Spend } from '../run/summary';
import { countWords, dollarWords } from '../run/words';

export interface Size {
  files: number;
  added: number;
  removed: number;
}

/** One agent's finished work. */
export interface Result {
  run: string;
  /** One for each of its tasks. */
  proofs: Proof[];
  /** Absent if it could not be measured. */
  size?: Size;
  spend: Spend;
  elapsedMs: number;
}

export interface Proposal {
  run: string;
  reason: string;
}

export const RANKING_WORDS =
  'Proven comes before checked. Between equals: fewer flaky, excused or changed tests, then fewer changed lines, then a lower known cost, then less time. Work that is not verified is never proposed.';

const LEVELS: Level[] = ['proven', 'checked', 'unchecked', 'unchanged'];

interface Measure {
  /** Less is better. What is not known is never the least. */
  of(result: Result): number;
  reason(best: Result, rival: Result): string;
}

const TIE_BREAKS: Measure[] = [
  {
    of: ({ proofs }) => proofs.flatMap(({ flaky, excused, allowed }) => [...flaky, ...excused, ...allowed]).length,
    reason: () => 'fewer of its tests were flaky, excused or changed',
  },
  {
    of: linesOf,
    reason: (best, rival) =>
      rival.size
        ? `it changes fewer lines: ${linesOf(best)} against ${linesOf(rival)}`
        : `it changes ${countWords(linesOf(best), 'line')}, and the size of the next is unknown`,
  },
  {
    of: costOf,
    reason: (best, rival) =>
      Number.isFinite(costOf(rival))
        ? `it is the same size and cost less: ${dollarWords(costOf(best))} against ${dollarWords(costOf(rival))}`
        : 'it is the same size, and its cost is known while that of the next is not',
  },
  { of: ({ elapsedMs }) => elapsedMs, reason: () => 'neither size nor cost tells them apart, and it took less time' },
];

/** Undefined if none is verified. Of results that are equal in everything, it is the first. */
export function propose(results: Result[]): Proposal | undefined {
  const measures = [(result: Result): number => LEVELS.indexOf(levelOf(result)), ...TIE_BREAKS.map(({ of }) => of)];
  const [best, rival] = results
    .filter((result) => ['proven', 'checked'].includes(levelOf(result)))
    .sort((a, b) => {
      const deciding = measures.find((measure) => measure(a) !== measure(b));
      return deciding ? deciding(a) - deciding(b) : 0;
    });
  return best && { run: best.run, reason: reasonFor(best, rival) };
}

function reasonFor(best: Result, rival: Result | undefined): string {
  const isProven = levelOf(best) === 'proven';
  const caution = isProven ? '' : ' Nothing shows that it does what was asked, so look it over.';
  if (!rival || levelOf(rival) !== levelOf(best)) {
    return isProven
      ? 'It is the only one that is proven: something that failed before passes now.'
      : `It is the only one that passed the checks.${caution}`;
  }
  const deciding = TIE_BREAKS.find(({ of }) => of(best) !== of(rival));
  const why = deciding?.reason(best, rival) ?? 'nothing tells them apart, so the first is proposed';
  return `It is ${isProven ? 'proven' : 'checked'}, as is the next best, and ${why}.${caution}`;
}

/** Work is as proven as its least proven task. */
function levelOf({ proofs }: Result): Level {
  return LEVELS.findLast((level) => proofs.some((proof) => proof.level === level)) ?? 'unchecked';
}

function linesOf({ size }: Result): number {
  return size ? size.added + size.removed : Infinity;
}

/** A figure that lacks some try is only the least that it can have cost. */
function costOf({ spend }: Result): number {
  return spend.partial ? Infinity : (spend.costUsd ?? Infinity);
}
