import { homedir } from 'node:os';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { parseDocument } from 'yaml';
import * as z from 'zod';
import type { TryFailure } from '../../../core/run/events';
import type { Environment } from '../../system/environment';
import { SHELL } from '../../system/platform';
import type { Adapter, AgentCommand, StreamReader, TryRequest } from '../adapter';
import { claudeCode } from '../claude';
import { claudeNeeds, homeAt } from '../claude/needs';
import { ClaudeStream } from '../claude/stream';
import { ClaudeTui } from '../claude/tui';
import { installedCli, packageVersion, settingsText } from '../shared/cli-readiness';
import { inHome, type Needs } from '../shared/needs';

const IDENTITY = { title: 'CCS' };
/** In the place of a profile, these would have CCS update itself, delete its logs or the like. */
const OWN_COMMANDS =
  'api auth browser cleanup cliproxy config docker doctor env help migrate persist proxy setup sync tokens update version'.split(
    ' ',
  );
/** What CCS says by itself when it never gets as far as Claude Code. */
const BAD_PROFILE = /^\[X\] (Profile not found.*|.*API key (rejected|not configured).*)/;
const NO_CLAUDE = /^\W*Claude CLI not found/;

/** At each start it rewrites its settings and the scripts beside them. In the sandbox it does that to a copy. */
const IN_A_COPY = `export CCS_HOME="$TMPDIR/ccs" CCS_DIR="$TMPDIR/ccs/.ccs"; mkdir -p "$CCS_DIR"
for each in "$0"/*; do case $each in */instances|*/shared|*/cliproxy) ln -s "$each" "$CCS_DIR";; *) [ -d "$each" ] || cp "$each" "$CCS_DIR";; esac; done 2>/dev/null
exec ccs "$@"`;

const named = z.record(z.string(), z.unknown()).catch({});
const configSchema = z
  .object({
    default: z.string().optional().catch(undefined),
    profiles: named,
    accounts: named,
    cliproxy: z.object({ variants: named, oauth_accounts: named }).optional().catch(undefined),
  })
  .catch({ profiles: {}, accounts: {} });

/** Claude Code, under one of the profiles of Claude Code Switch. */
export const ccs: Adapter = {
  ...installedCli({
    kind: 'ccs',
    install: { url: 'https://docs.ccs.kaitran.ca', npm: '@kaitranntt/ccs' },
    signIn: { url: 'https://docs.ccs.kaitran.ca', command: 'ccs config' },
    // Asked for its version, it writes settings files, Claude Code's among them.
    version: packageVersion,
    isSignedIn: (_, env) => hasProfiles(env),
  }),
  ...claudeCode,
  needs,
  refusalOf: (profile) =>
    profile && (OWN_COMMANDS.includes(profile) || !/^[a-z\d]/i.test(profile))
      ? `"${profile}" cannot be a profile of CCS. Write the agent as ccs/PROFILE.`
      : undefined,
  command: (request) => underProfile(request, claudeCode.command(request)),
  reader,
  tui: {
    command: (request) => underProfile(request, claudeCode.tui.command(request)),
    reader: () => new ClaudeTui(IDENTITY),
  },
};

function underProfile({ profile = 'default', env: outer, settings }: TryRequest, command: AgentCommand): AgentCommand {
  const config = configOf(outer);
  const name = profile === 'default' ? config.default : profile;
  const isAccount = name === undefined || Object.hasOwn(config.accounts, name);
  // A profile may be set to start another CLI, whose flags and output are different.
  const args = [profile, '--target', 'claude', ...command.args];
  return {
    ...command,
    ...(settings.sandbox === 'on'
      ? { program: SHELL, args: ['-c', IN_A_COPY, ccsHome(outer), ...args] }
      : { program: 'ccs', args }),
    // Our --settings displaces the profile's. A server named in ~/.claude/settings.json would then get its requests.
    env: { ...command.env, ...(!isAccount && { CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST: '1' }) },
  };
}

function reader(request: TryRequest): StreamReader {
  const stream = new ClaudeStream(request, IDENTITY);
  return {
    read: (line) => {
      const failure = ownFailureIn(stripVTControlCharacters(line));
      return failure ? [...stream.read(line), { type: 'failed', failure }] : stream.read(line);
    },
    pieces: stream.pieces,
    closed: () => stream.closed(),
  };
}

function ownFailureIn(line: string): TryFailure | undefined {
  if (NO_CLAUDE.test(line)) return { kind: 'missing', message: 'CCS needs Claude Code, which is not installed.' };
  const refusal = BAD_PROFILE.exec(line)?.[1];
  if (!refusal) return undefined;
  return { kind: 'signed-out', message: `CCS says: ${refusal}. Sign in to CCS to mend its profiles, then try again.` };
}

function ccsHome(env: Environment): string {
  return env.CCS_DIR || join(env.CCS_HOME || env.HOME || homedir(), '.ccs');
}

function needs(env: Environment): Needs {
  const [home, ofClaude, { profiles, accounts }] = [ccsHome(env), claudeNeeds(env), configOf(env)];
  const files = Object.values(profiles).map((profile) => String(Object(profile).settings).replace(/^~/, inHome(env)));
  return {
    ...ofClaude,
    settings: [...ofClaude.settings, ...files],
    signIns: [...ofClaude.signIns, home],
    // It also starts other agents' programs, to see whether they are there.
    unimportant: new RegExp(`${ofClaude.unimportant?.source}|/\\.(ccs|gemini|local|config)(/|$)`),
    homes: [
      ...ofClaude.homes,
      { path: join(home, 'cliproxy', 'auth'), state: /./ },
      ...Object.keys(accounts).map((name) => homeAt(join(home, 'instances', name))),
    ],
  };
}

function configOf(env: Environment): z.infer<typeof configSchema> {
  return configSchema.parse(parseDocument(settingsText(ccsHome(env), 'config.yaml')).toJS());
}

function hasProfiles(env: Environment): boolean {
  const { profiles, accounts, cliproxy = {} } = configOf(env);
  return [profiles, accounts, ...Object.values<object>(cliproxy)].some((group) => Object.keys(group).length > 0);
}
