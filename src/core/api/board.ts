import { eventIterator, oc, type } from '@orpc/contract';
import * as z from 'zod';
import { LIMITS } from '../limits';
import type { ListedPull } from '../run/pulls/listing';
import type { RunSummary } from '../run/summary';
import { runId } from './inputs';

export const MOST_AGENTS = 999;

/** `limits.json`: what all runs share. */
export const sharedLimitsSchema = z.object({
  agents: z.int().min(1).max(MOST_AGENTS).default(LIMITS.agents),
  dailyBudgetUsd: z.number().min(0.01).max(1e6).optional(),
});

export type SharedLimits = z.infer<typeof sharedLimitsSchema>;

export interface Board extends SharedLimits {
  /** Those that are going, in the order in which they get a free agent, and then those that wait for the person. */
  runs: RunSummary[];
  /** Those that are looked after. A run that waits only because of one is not among the `runs`. */
  pulls: ListedPull[];
  agentsAtWork: number;
  spentTodayUsd: number;
}

/** The runs of all projects, wherever they were begun. */
export const board = {
  read: oc.output(type<Board>()),
  watch: oc.output(eventIterator(type<Board>())),
  /** These runs get free agents first, in this order. The others follow by age. */
  reorder: oc.input(z.object({ runs: z.array(runId).max(10_000) })),
  configure: oc.input(sharedLimitsSchema),
};
