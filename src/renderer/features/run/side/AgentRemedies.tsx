import type { ReactNode } from 'react';
import type { Readiness } from '../../../../core/api/models';
import { parseAgent } from '../../../../core/run/agents';
import { chainFor } from '../../../../core/run/chain';
import type { TryFailure } from '../../../../core/run/events';
import type { RunState } from '../../../../core/run/state';
import type { Task } from '../../../../core/run/task';
import { useReadiness } from '../../../store/readiness';
import { Remedy } from '../../home/Remedy';
import { useRunContext } from '../context';

function lastFailure(state: RunState, agent: string): TryFailure | undefined {
  return state.jobs.findLast(({ label, failure }) => label === agent && failure)?.failure;
}

/** The task's agents that are signed out or not installed, if it has no other left. */
export function absentAgents(state: RunState, task: Task): { agent: string; isSignedOut: boolean }[] {
  const chain = chainFor(state, task);
  if (task.phase !== 'turn' || !chain.every((agent) => state.outages[agent])) return [];
  return chain.flatMap((agent) => {
    const kind = lastFailure(state, agent)?.kind;
    return kind === 'signed-out' || kind === 'missing' ? { agent, isSignedOut: kind === 'signed-out' } : [];
  });
}

/** The tools of these agents, and for each whether it was missing when the run tried it and is there now. */
function useTools(agents: string[]): (Readiness & { hasCome: boolean })[] {
  const { state } = useRunContext();
  const tools = useReadiness().data ?? [];
  return tools.flatMap((tool) => {
    const own = agents.filter((agent) => parseAgent(agent).kind === tool.id);
    // CCS also fails in this way when it is there and Claude Code is not.
    const wasMissing = own.some((agent) => {
      const failure = lastFailure(state, agent);
      return failure?.kind === 'missing' && failure.message.startsWith(`${tool.title} is not installed`);
    });
    return own.length > 0 ? { ...tool, hasCome: wasMissing && tool.status !== 'missing' } : [];
  });
}

/** The question's own words, until an agent that it names has been installed. */
export function AbsenceWords({ agents, text }: { agents: string[]; text: string }): ReactNode {
  const come = useTools(agents).find(({ hasCome }) => hasCome);
  const next = come?.status === 'ready' ? 'so the run can go on' : 'and needs you to sign in';
  return <p className="prose">{come ? `${come.title} is installed now, ${next}.` : text}</p>;
}

export function AgentRemedies({ agents }: { agents: string[] }): ReactNode {
  // Whatever the check says of a sign-in, the run has seen it fail.
  return useTools(agents)
    .filter(({ hasCome, status }) => !hasCome || status !== 'ready')
    .map((tool) => <Remedy key={tool.id} tool={tool} />);
}
