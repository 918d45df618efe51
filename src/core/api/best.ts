import { oc, type } from '@orpc/contract';
import { type ContenderRun, FEWEST_CONTENDERS, MOST_CONTENDERS } from '../best/group';
import type { Proposal, Size } from '../best/ranking';
import { inProject, inRun, runId } from './inputs';
import { loopInput } from './loop';
import { agentChain } from './models';

const HOW_MANY = `choose ${FEWEST_CONTENDERS} to ${MOST_CONTENDERS} agents or models`;

const inGroup = inProject.extend({ group: runId });

export interface Comparison {
  title: string;
  /** All of what was asked. */
  task: string;
  /** In the order in which their agents were chosen. One that is at work has no size yet. */
  contenders: (ContenderRun & { size?: Size })[];
  /** The best of those that can be picked now. */
  proposal?: Proposal;
}

/** Best of several: one task, and a run of it for each agent, whose work is kept apart until one is picked. */
export const best = {
  /** Starts all of them or none, and answers with the group's id. */
  start: oc
    .input(loopInput.extend({ agents: agentChain.min(FEWEST_CONTENDERS, HOW_MANY).max(MOST_CONTENDERS, HOW_MANY) }))
    .output(type<string>()),
  read: oc.input(inGroup).output(type<Comparison>()),
  /** Sets out to add this one's work, and stops the others. They are discarded once it has arrived. Safe to repeat. */
  pick: oc.input(inRun),
  /** Stops and discards them all. */
  pickNone: oc.input(inGroup),
};
