// Which agents a worker has.
import { AGENT_KINDS, type AgentKind } from '../../../core/run/agents';
import { ADAPTERS, isInstalled } from '../../agents/registry';
import type { Environment } from '../../system/environment';
import { SHELL } from '../../system/platform';
import { outputOf } from '../../system/program';

export const ALL_KINDS = Object.keys(AGENT_KINDS) as AgentKind[];

/** Why this worker cannot take an agent's tries, if it cannot. */
export async function lackOf(
  kind: AgentKind,
  env: Environment,
): Promise<'not installed' | 'not signed in' | undefined> {
  if (!isInstalled(kind, env)) return 'not installed';
  const { status = 'ready' } = (await ADAPTERS[kind].readiness?.(env)) ?? {};
  if (status === 'ready') return undefined;
  return status === 'signed-out' ? 'not signed in' : 'not installed';
}

const found = new Set<string>();

/** As a shell sees it, which knows its own words too. */
export async function hasProgram(program: string, env: Environment): Promise<boolean> {
  if (found.has(program)) return true;
  const asking = outputOf({ program: SHELL, args: ['-c', 'command -v -- "$0"', program], env }, {});
  return asking.then(
    () => Boolean(found.add(program)),
    () => false,
  );
}
