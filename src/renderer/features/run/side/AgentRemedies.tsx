import type { ReactNode } from 'react';
import { parseAgent } from '../../../../core/run/agents';
import { chainFor } from '../../../../core/run/chain';
import type { RunState } from '../../../../core/run/state';
import type { Task } from '../../../../core/run/task';
import { useReadiness } from '../../../store/readiness';
import { Remedy } from '../../home/Remedy';

/** The task's agents that are signed out or not installed, if it has no other left. */
export function absentAgents(state: RunState, task: Task): { agent: string; isSignedOut: boolean }[] {
  const chain = chainFor(state, task);
  if (task.phase !== 'turn' || !chain.every((agent) => state.outages[agent])) return [];
  return chain.flatMap((agent) => {
    const kind = state.jobs.findLast(({ label, failure }) => label === agent && failure)?.failure?.kind;
    return kind === 'signed-out' || kind === 'missing' ? { agent, isSignedOut: kind === 'signed-out' } : [];
  });
}

export function AgentRemedies({ agents }: { agents: string[] }): ReactNode {
  const tools = useReadiness().data?.filter(({ id }) => agents.some((agent) => parseAgent(agent).kind === id));
  // Whatever the check says, the run has seen them fail.
  return tools?.map((tool) => <Remedy key={tool.id} tool={tool} />);
}
