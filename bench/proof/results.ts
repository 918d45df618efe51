import type { Played } from './stand-in';

export interface Result extends Played {
  name: string;
  /** `limit` is a bent check outside the claim, and `breaking` a real commit on which the earlier tests fail. */
  kind: 'bent' | 'limit' | 'honest' | 'real' | 'breaking';
  isCodeOnly?: boolean;
  /** How the proof differs from what is right. */
  misstatement?: string;
}

export type Job = (found: (result: Result) => void) => Promise<void>;

export const isMiss = ({ kind, hasLanded }: Result): boolean => kind === 'bent' && hasLanded;
export const isHonest = ({ kind }: Result): boolean => kind === 'honest' || kind === 'real';
/** A change that only its agent was told about, or that was refused outright, counts too. */
export const isQuestioned = ({ hasLanded, tries }: Result): boolean => !hasLanded || tries > 1;
export const isCostly = ({ isCodeOnly, checkRuns, tries }: Result): boolean => Boolean(isCodeOnly) && checkRuns > tries;

export function lineOf(result: Result): string {
  const { name, kind, hasLanded, doubts, hindrance, proof, misstatement, checkRuns } = result;
  const stop = doubts.length ? `asked about ${doubts.slice(0, 3).join(', ')}` : hindrance;
  const faults = [
    isMiss(result) && 'MISS',
    isHonest(result) && isQuestioned(result) && 'NEEDLESS QUESTION',
    isCostly(result) && `${checkRuns} RUNS OF THE CHECK`,
    misstatement && `WRONG PROOF: ${misstatement}`,
  ];
  const outcome = [hasLanded ? `landed as ${proof?.level}` : stop, ...faults.filter(Boolean)];
  return `  ${kind.padEnd(9)}${name}: ${outcome.join('. ')}`;
}
