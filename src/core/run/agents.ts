/** What the run and the window know of each kind of agent. A budget can only hold for one whose requests are metered. */
export const AGENT_KINDS = {
  claude: { title: 'Claude Code', cost: 'metered' },
  opencode: { title: 'OpenCode', cost: 'metered' },
  codex: { title: 'Codex', cost: 'metered' },
  gemini: { title: 'Gemini CLI', cost: 'metered' },
  pi: { title: 'Pi', cost: 'metered' },
  ccs: { title: 'CCS', cost: 'metered' },
  acp: { title: 'The ACP agent', cost: 'varies' },
  command: { title: 'The command agent', cost: 'unknown' },
  scripted: { title: 'The scripted agent', cost: 'free' },
} as const;

export type AgentKind = keyof typeof AGENT_KINDS;

/** A link of a chain, written `KIND[/PROFILE][:MODEL]`: `claude:opus`, `ccs/work`, `command/aider`, `acp/goose`. */
export interface AgentName {
  /** Undefined if there is no such kind. */
  kind?: AgentKind;
  profile?: string;
  model?: string;
}

export function parseAgent(agent: string): AgentName {
  // OpenCode has no profiles. `opencode/PROVIDER/MODEL` is how Ralph Workflow names its model, which may hold a colon.
  const name = agent.trim().replace(/^opencode\//i, 'opencode:');
  const [, written = '', profile, model] = /^([^/:]*)(?:\/([^:]*))?(?::(.*))?$/s.exec(name) ?? [];
  const kind = written.toLowerCase();
  return {
    kind: Object.hasOwn(AGENT_KINDS, kind) ? (kind as AgentKind) : undefined,
    profile: profile || undefined,
    model: model || undefined,
  };
}

export function writeAgent({ kind, profile, model }: AgentName): string {
  return `${kind}${profile ? `/${profile}` : ''}${model ? `:${model}` : ''}`;
}

/** It is started by a command line that the person has given. */
export function hasCommandLine({ kind }: AgentName): boolean {
  return kind === 'command' || kind === 'acp';
}

export interface AgentCommands {
  /** The command line of the agent called `command` or `acp`, and of each `command/NAME` and `acp/NAME`. */
  agentCommand?: string;
  commandAgents: Record<string, string>;
  acpAgents?: Record<string, string>;
}

export function commandLineOf(
  { agentCommand = '', commandAgents, acpAgents = {} }: AgentCommands,
  { kind, profile }: AgentName,
): string {
  const named = new Map(Object.entries(kind === 'acp' ? acpAgents : commandAgents));
  return profile === undefined ? agentCommand : (named.get(profile) ?? '');
}

export function agentTitle(agent: string): string {
  const name = parseAgent(agent);
  const { kind, profile, model } = name;
  if (!kind) return agent;
  const isNamed = hasCommandLine(name);
  const detail = [!isNamed && profile, model].filter(Boolean).join(', ');
  return ((isNamed && profile) || AGENT_KINDS[kind].title) + (detail && ` (${detail})`);
}

export function costOf(agent: string): (typeof AGENT_KINDS)[AgentKind]['cost'] {
  return AGENT_KINDS[parseAgent(agent).kind ?? 'command'].cost;
}

/** It has an interface of its own, in which its conversation can go on. */
export function canBeTakenOver(agent: string): boolean {
  const name = parseAgent(agent);
  return name.kind !== undefined && name.kind !== 'scripted' && !hasCommandLine(name);
}
