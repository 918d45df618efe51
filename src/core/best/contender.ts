// One run's part in a best of several.
import { agentTitle } from '../run/agents';
import type { Contender } from '../run/spec';
import type { RunState } from '../run/state';

export interface ContenderSummary extends Contender {
  /** The person has picked it, and its work is on its way to their project, or there. */
  pick?: 'adding' | 'added';
}

/** A run that was branched from a contender has its spec, but is no part of its group. */
export function contenderOf(state: RunState): ContenderSummary | undefined {
  const { contender, branchedFrom } = state.spec;
  return contender && !branchedFrom ? { ...contender, pick: pickIn(state) } : undefined;
}

function pickIn({ changes, deliver, discarded, status, tasks }: RunState): ContenderSummary['pick'] {
  if (changes.length > 0) return 'added';
  if (deliver === 'branch' || discarded) return undefined;
  if (status !== 'done') return 'adding';
  // Work can arrive without a commit: the project had the same change already, or it was only files that git ignores.
  return tasks.some((task) => task.status === 'done' && task.proof?.level !== 'unchanged') ? 'added' : undefined;
}

/** An agent that was chosen more than once is numbered. */
export function contenderNames(agents: string[]): string[] {
  const titles = agents.map(agentTitle);
  return titles.map((title, at) => {
    const count = (among: string[]): number => among.filter((each) => each === title).length;
    return count(titles) > 1 ? `${title} no. ${count(titles.slice(0, at + 1))}` : title;
  });
}
