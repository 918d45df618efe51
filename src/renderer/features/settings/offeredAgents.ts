import type { ProjectSettings } from '../../../core/api/models';
import { AGENT_KINDS, parseAgent } from '../../../core/run/agents';

export function usesScriptedAgent({ agents }: ProjectSettings): boolean {
  return agents.some((agent) => parseAgent(agent).kind === 'scripted');
}

/** The agents that can be chosen in a project, without a model or a CCS profile. */
export function offeredAgents({ acpAgents, commandAgents }: ProjectSettings, isSample: boolean): string[] {
  return [
    ...Object.keys(AGENT_KINDS).filter((kind) => kind !== 'acp' && (kind !== 'scripted' || isSample)),
    ...Object.keys(acpAgents).map((name) => `acp/${name}`),
    ...Object.keys(commandAgents).map((name) => `command/${name}`),
  ];
}
