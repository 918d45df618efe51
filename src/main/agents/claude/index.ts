import type { Environment } from '../../system/environment';
import { ownProgram } from '../../system/paths';
import { quoted } from '../../system/quoting';
import type { Adapter, AgentCommand, TryRequest } from '../adapter';
import { withAllowance } from '../shared/allowance';
import { asking, installedCli } from '../shared/cli-readiness';
import { HOOK_COMMAND } from '../shared/hook-events';
import { claudeNeeds } from './needs';
import { ClaudeStream } from './stream';
import { ClaudeTui, HOOKS } from './tui';

const CLAUDE = { title: 'Claude Code' };

/** Its own sandbox cannot start in ours, and its warning is about having none. */
const IN_OUR_SANDBOX = { sandbox: { enabled: false }, skipDangerousModePermissionPrompt: true };

const EVERY_TOOL = [
  'Bash',
  'Monitor',
  'Read',
  'Edit',
  'Write',
  'NotebookEdit',
  'WebFetch',
  'WebSearch',
  'Task',
  'Skill',
];

/** How it is driven, whichever program starts it. */
export const claudeCode = {
  command: (request): AgentCommand =>
    withAllowance(request, {
      program: 'claude',
      args: [
        // CCS takes -p for a flag of its own.
        '--print',
        ...['--output-format', 'stream-json', '--verbose'],
        // Only these tell the whole output of a request before the try is over.
        '--include-partial-messages',
        ...(request.budgetUsd ? [`--max-budget-usd=${request.budgetUsd}`] : []),
        ...flagsFor(request, false),
      ],
    }),
  reader: (request) => new ClaudeStream(request, CLAUDE),
  keepsBudget: true,
  tui: {
    command: (request): AgentCommand =>
      withAllowance(request, {
        program: 'claude',
        args: flagsFor(request, true),
        // The conversation then stays in the pane's scrollback, and in the recording's last frame.
        env: { CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN: '1' },
      }),
    reader: () => new ClaudeTui(CLAUDE),
  },
} satisfies Adapter;

export const claude: Adapter = {
  ...installedCli({
    kind: 'claude',
    install: {
      url: 'https://code.claude.com/docs/en/setup',
      posix: { address: 'https://claude.ai/install.sh', shell: 'bash' },
      windows: { address: 'https://claude.ai/install.ps1' },
    },
    signIn: { url: 'https://code.claude.com/docs/en/authentication', command: 'claude auth login' },
    isSignedIn: async (ask) => (await ask('auth', 'status')) !== undefined,
  }),
  subscription: { overriddenBy: 'ANTHROPIC_API_KEY', isSignedIn: hasSubscription },
  needs: claudeNeeds,
  ...claudeCode,
};

async function hasSubscription(env: Environment): Promise<boolean> {
  const method = /"authMethod":\s*"([^"]*)"/.exec((await asking('claude', env)('auth', 'status')) ?? '')?.[1];
  // A gateway's token goes by the same name as the one that "claude setup-token" makes for a subscription.
  return method === 'claude.ai' || (method === 'oauth_token' && !env.ANTHROPIC_AUTH_TOKEN);
}

function flagsFor(request: TryRequest, isAttended: boolean): string[] {
  const { mode, allow } = permissionsFor(request);
  const isSandboxed = request.settings.sandbox === 'on';
  const permissions = { allow, additionalDirectories: [request.resultFolder] };
  return [
    ...(request.model ? [`--model=${request.model}`] : []),
    ...(request.resume ? [`--resume=${request.resume}`] : []),
    ...(mode ? ['--permission-mode', mode] : ['--dangerously-skip-permissions']),
    // Rules go as settings, because --allowedTools would split a command at its commas.
    ...['--settings', JSON.stringify({ permissions, hooks: hooksFor(isAttended), ...(isSandboxed && IN_OUR_SANDBOX) })],
    ...request.claudeArgs,
  ];
}

/** Without a mode, nothing is asked. */
function permissionsFor({ settings, commands }: TryRequest): { mode?: string; allow: string[] } {
  if (!settings.allowAll)
    return { mode: 'acceptEdits', allow: commands.flatMap((command) => [`Bash(${command})`, `Bash(${command} *)`]) };
  // Claude Code refuses its bypass mode to root outside a sandbox, but takes a list of allowed tools from anyone.
  return process.getuid?.() === 0 && settings.sandbox !== 'on'
    ? { mode: 'acceptEdits', allow: EVERY_TOOL }
    : { allow: [] };
}

/** Only a request that our own hook leaves open is the person's. */
function hooksFor(isAttended: boolean): object {
  const { program, args } = ownProgram('claude-permission-hook');
  const judge = `ELECTRON_RUN_AS_NODE=1 ${[program, ...args].map(quoted).join(' ')}`;
  const commands = {
    ...(isAttended && Object.fromEntries(HOOKS.map((name) => [name, HOOK_COMMAND]))),
    PermissionRequest: isAttended
      ? `call=$(cat); printf %s "$call" | ${judge} || printf %s "$call" | { ${HOOK_COMMAND}; }`
      : `${judge} || true`,
  };
  return Object.fromEntries(
    Object.entries(commands).map(([name, command]) => [name, [{ hooks: [{ type: 'command', command }] }]]),
  );
}
