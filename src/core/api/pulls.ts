import { oc } from '@orpc/contract';
import * as z from 'zod';
import { MEND_ROUNDS, PULL_PERS } from '../run/pulls/model';
import { inRun } from './inputs';
import { dollars } from './models';

/** `pull` is the pull request's branch. */
const inPull = inRun.extend({ pull: z.string().min(1).max(1000) });

export const pulls = {
  /** Turns a halted run's work into pull requests. */
  open: oc.input(inRun.extend({ per: z.enum(PULL_PERS), merges: z.boolean().optional() })),
  /** Asks the forge about a run's pull requests now, and does what is due. */
  look: oc.input(inRun),
  /** It is merged as soon as its checks pass, or no longer. */
  merge: oc.input(inPull.extend({ isAsked: z.boolean() })),
  watch: oc.input(inPull.extend({ isWatched: z.boolean() })),
  /** `rounds` is the new limit, counting those that have been used. */
  allowRounds: oc.input(inPull.extend({ rounds: z.int().min(1).max(MEND_ROUNDS.most) })),
  raiseBudget: oc.input(inRun.extend({ runBudgetUsd: dollars })),
};
