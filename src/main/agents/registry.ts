import which from 'which';
import { Problem } from '../../core/problem';
import { type AgentKind, agentTitle, commandLineOf, hasCommandLine, parseAgent } from '../../core/run/agents';
import type { RunSettings } from '../../core/run/spec';
import type { Environment } from '../system/environment';
import { ownProgram } from '../system/paths';
import { acp } from './acp';
import type { Adapter } from './adapter';
import { ccs } from './ccs';
import { claude } from './claude';
import { codex } from './codex';
import { commandAgent } from './command';
import { gemini } from './gemini';
import { opencode } from './opencode';
import { pi } from './pi';

export const ADAPTERS: Record<AgentKind, Adapter> = {
  claude,
  opencode,
  codex,
  gemini,
  pi,
  ccs,
  acp,
  command: commandAgent,
  scripted: { command: () => ownProgram('scripted-agent') },
};

export function adapterOf(agent: string): Adapter {
  const { kind } = parseAgent(agent);
  const adapter = kind && ADAPTERS[kind];
  if (adapter) return adapter;
  const known = Object.keys(ADAPTERS).filter((each) => each !== 'scripted');
  throw new Problem(`There is no agent called "${agent}". Use one of ${known.join(', ')}.`);
}

/** An agent that has no program of its own counts as installed. */
export function isInstalled(agent: string, env: Environment): boolean {
  const { requires } = adapterOf(agent);
  return !requires || which.sync(requires.program, { path: env.PATH, nothrow: true }) !== null;
}

/** What to tell the person if this agent cannot be started. */
export function absenceOf(agent: string, settings: RunSettings, env: Environment): string | undefined {
  const { requires, refusalOf } = adapterOf(agent);
  return (
    lackOfCommand(agent, settings) ??
    (isInstalled(agent, env) ? refusalOf?.(parseAgent(agent).profile) : requires?.advice)
  );
}

/** The part of that which holds on any computer. */
export function lackOfCommand(agent: string, settings: RunSettings): string | undefined {
  adapterOf(agent);
  const name = parseAgent(agent);
  const isLacking = hasCommandLine(name) && !commandLineOf(settings, name).trim();
  return isLacking ? `${agentTitle(agent)} has no command. Give it one.` : undefined;
}
