// Which run gets the next free agent, and how much of the day's budget its try may spend.
import { join } from 'node:path';
import * as z from 'zod';
import { CENT } from '../../../core/run/budget';
import type { Shortage } from '../../../core/run/events';
import { type Claim, claim, liveClaims, type Release, takeLock } from '../../system/lock';
import { readStored, writeStored } from '../../system/stored';
import { readLimits } from './limits';

interface Queued {
  id: string;
  startedAt: number;
}

export interface Admission {
  release: Release;
  budgetUsd?: number;
}

/** Amounts are whole millionths of a dollar in a claim's name. */
const MICRO = 1e6;
const orderSchema = z.object({ runs: z.array(z.string()).default([]) });

const claimsFolder = (home: string): string => join(home, 'agents-at-work');

function ofKind(claims: Claim[], kind: 'try' | 'queued'): { id: string; figure: number; claim: Claim }[] {
  return claims.flatMap((each) => {
    const [own, figure, id = ''] = each.purpose.split('_');
    return own === kind ? { id, figure: Number(figure), claim: each } : [];
  });
}

export function agentsAtWork(home: string): number {
  return ofKind(liveClaims(claimsFolder(home)), 'try').length;
}

export function saveOrder(home: string, runs: string[]): void {
  writeStored(join(home, 'queue.json'), { runs });
}

/** Compares runs by the order that the person has set, and then by age. */
export function queueOrder(home: string): (a: Queued, b: Queued) => number {
  const { runs } = readStored(join(home, 'queue.json'), orderSchema);
  const place = ({ id }: Queued): number => (runs.includes(id) ? runs.indexOf(id) : runs.length);
  return (a, b) => place(a) - place(b) || a.startedAt - b.startedAt || a.id.localeCompare(b.id);
}

export function joinQueue(home: string, { id, startedAt }: Queued): Release {
  return claim(claimsFolder(home), `queued_${startedAt}_${id}`);
}

/** A place for one try, which wants to spend up to `wanted` of what is `left` of the day's budget. */
export function admit(
  home: string,
  run: Queued,
  session: number,
  wanted: number | undefined,
  left: number,
): Admission | Shortage {
  const { agents } = readLimits(home);
  if (left < CENT) return 'budget';
  const budgetUsd = wanted === undefined ? undefined : Math.min(wanted, left);
  const order = queueOrder(home);
  let shortage: Shortage = 'agents';
  const purpose = `try_${Math.round((budgetUsd ?? 0) * MICRO)}_${run.id}-${session}`;
  const release = takeLock(claimsFolder(home), purpose, (others) => {
    const tries = ofKind(others, 'try');
    const ahead = ofKind(others, 'queued').filter(({ id, figure }) => order({ id, startedAt: figure }, run) < 0);
    if (tries.length + ahead.length >= agents) return [...tries, ...ahead][0]?.claim;
    // What is lent to tries that are still going may come back, so this one waits for it rather than start short.
    const lent = tries.reduce((sum, { figure }) => sum + figure / MICRO, 0);
    if (!budgetUsd || !lent || lent + budgetUsd <= left) return undefined;
    shortage = 'budget';
    return tries[0]?.claim;
  });
  return typeof release === 'function' ? { release, budgetUsd } : shortage;
}
