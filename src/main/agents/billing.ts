import { parseAgent } from '../../core/run/agents';
import type { OverridingKey } from '../../core/run/billing';
import type { RunSettings } from '../../core/run/spec';
import type { Environment } from '../system/environment';
import { ADAPTERS } from './registry';

export async function overridingKeysOf(agents: string[], env: Environment): Promise<OverridingKey[]> {
  const kinds = new Set(agents.flatMap((agent) => parseAgent(agent).kind ?? []));
  const found = [...kinds].map(async (kind) => {
    const subscription = ADAPTERS[kind]?.subscription;
    if (!subscription || !env[subscription.overriddenBy]) return [];
    const variable = subscription.overriddenBy;
    return (await subscription.isSignedIn(without(env, variable))) ? [{ kind, variable }] : [];
  });
  return (await Promise.all(found)).flat();
}

/** This agent's environment, without the key if the person chose the subscription. */
export function billedEnvironment(agent: string, settings: RunSettings, env: Environment): Environment {
  const key = settings.overridingKeys?.find(({ kind }) => kind === parseAgent(agent).kind);
  return key && settings.billing === 'subscription' ? without(env, key.variable) : env;
}

/** The key that pays for this agent in place of a subscription, if one does. */
export function billedKeyOf(agent: string, settings: RunSettings, env: Environment): string | undefined {
  const variable = ADAPTERS[parseAgent(agent).kind ?? 'command']?.subscription?.overriddenBy;
  return variable && billedEnvironment(agent, settings, env)[variable];
}

function without(env: Environment, variable: string): Environment {
  const { [variable]: _, ...rest } = env;
  return rest;
}
