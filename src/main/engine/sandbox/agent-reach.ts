// What the agent of a try gets in the sandbox, and what is kept from it because it is another agent's.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { commandLineOf, hasCommandLine, parseAgent } from '../../../core/run/agents';
import type { RunSettings } from '../../../core/run/spec';
import { ADAPTERS } from '../../agents/registry';
import { type Home, type Needs, PROVIDER_VARIABLES } from '../../agents/shared/needs';
import type { Environment } from '../../system/environment';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../../system/private-files';
import { isLinux } from '../../system/sandbox/launcher';
import { CREDENTIAL_VARIABLES } from './credentials';
import { hostsIn, textsOf } from './packages';

/** A setting or a variable that says where a provider is. */
const ADDRESS = /(url|endpoint|base|host)\w*\\?["']?\s*[:=]\s*\\?["']?https?:\/\/[^\s"'\\]+/gi;
/** How Codex, OpenCode and Pi name the variable that holds a key. */
const KEY_VARIABLE = /(?:env_key\s*=\s*["']|\{env:|"apiKey":\s*"\$?\{?)([A-Z][A-Z\d_]+)/g;

export interface AgentReach {
  writable: string[];
  guarded: string[];
  hidden: string[];
  /** What it reads, though others may not. */
  reads: string[];
  /** Of all agents. */
  homes: string[];
  hosts: string[];
  env: Environment;
  /** We cannot know where its provider is. */
  keepsNetwork: boolean;
  isWithheld(variable: string): boolean;
  unimportant: RegExp[];
}

/** Without an `agent`, it is for a check, a set-up or a hook. */
export function agentReach(agent: string | undefined, settings: RunSettings, env: Environment): AgentReach {
  const name = parseAgent(agent ?? '');
  const isUnknown = hasCommandLine(name);
  const line = isUnknown ? commandLineOf(settings, name) : '';
  const all = Object.entries(ADAPTERS).flatMap(([kind, { needs }]) =>
    needs ? { ...needs(env), isOwn: kind === name.kind || new RegExp(`\\b${kind}\\b`).test(line) } : [],
  );
  const own = all.filter(({ isOwn }) => isOwn);
  const kept = own.flatMap((needs) => [...needs.signIns, ...needs.settings]);
  const [ownNamed, allNamed] = [own.flatMap(namedVariables), all.flatMap(namedVariables)];
  const isOwn = (variable: string): boolean =>
    ownNamed.includes(variable) || own.some(({ variables }) => variables.test(variable));
  const isProviders = (variable: string): boolean => PROVIDER_VARIABLES.test(variable) || allNamed.includes(variable);
  const variables = Object.entries(env).flatMap(([variable, value]) => (isOwn(variable) ? `${variable}=${value}` : []));
  const addresses = [...variables, ...textsOf(own.flatMap((needs) => needs.settings))].join('\n').match(ADDRESS) ?? [];

  for (const needs of own) for (const [path, text] of Object.entries(needs.expected ?? {})) provide(path, text);
  const homes = own.flatMap((needs) => needs.homes).map(opened);
  const scratch = homes.flatMap((home) => home.scratch);
  return {
    writable: homes.map(({ path }) => path),
    guarded: homes.flatMap(({ guarded }) => guarded),
    hidden: [
      ...all.flatMap((needs) => [...needs.signIns, ...needs.settings]).filter((path) => path && !kept.includes(path)),
      ...scratch,
    ],
    hosts: [...own.flatMap(({ hosts }) => hosts), ...addresses.flatMap(hostsIn)],
    env: Object.assign({}, ...own.map((needs) => needs.env)),
    keepsNetwork: isUnknown && (name.kind === 'command' || own.length === 0),
    // An agent that we do not know may use any provider's key.
    isWithheld: (variable) =>
      !isOwn(variable) && (isProviders(variable) ? !isUnknown : CREDENTIAL_VARIABLES.test(variable)),
    reads: [...own.flatMap((needs) => needs.reads ?? []), ...kept.filter((path) => !scratch.includes(path))],
    homes: all.flatMap((needs) => needs.homes.map(({ path }) => path)),
    unimportant: own.flatMap((needs) => needs.unimportant ?? []),
  };
}

function namedVariables({ settings }: Needs): string[] {
  return textsOf(settings).flatMap((text) => [...text.matchAll(KEY_VARIABLE)].map(([, name = '']) => name));
}

/** Only what exists can be made read-only, so settings that it lacks are made, empty. */
function opened({ path, state, settings = {}, scratch = [] }: Home): {
  path: string;
  guarded: string[];
  scratch: string[];
} {
  mkdirSync(path, { recursive: true, ...PRIVATE_FOLDER });
  for (const [name, text] of Object.entries(settings)) provide(join(path, name), text);
  for (const name of scratch) provide(join(path, `${name}/`), '');
  const others = readdirSync(path).filter((name) => !state.test(name) && !scratch.includes(name));
  const within = (names: string[]): string[] => [...new Set(names.map((name) => join(path, name).replace(/\/$/, '')))];
  return { path, guarded: within([...others, ...Object.keys(settings)]), scratch: isLinux ? within(scratch) : [] };
}

function provide(path: string, text: string): void {
  if (existsSync(path)) return;
  mkdirSync(path.endsWith('/') ? path : dirname(path), { recursive: true, ...PRIVATE_FOLDER });
  if (!path.endsWith('/')) writeFileSync(path, text, PRIVATE_FILE);
}
