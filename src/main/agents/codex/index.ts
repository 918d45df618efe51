import { join } from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import { attempt } from '../../system/attempt';
import type { Environment } from '../../system/environment';
import type { Adapter, TryRequest } from '../adapter';
import { installedCli, settingsText } from '../shared/cli-readiness';
import { folders, type Needs } from '../shared/needs';
import { withPromptArgument } from '../shared/prompt-argument';
import { CodexStream } from './stream';
import { codexHome, ThreadLog } from './thread-log';
import { CodexTui, TITLE_SETTING } from './tui';

const providerSettings = z.object({
  model_provider: z.string(),
  model_providers: z
    .record(z.string(), z.object({ env_key: z.string().optional(), requires_openai_auth: z.boolean().optional() }))
    .default({}),
});

export const codex: Adapter = {
  ...installedCli({
    kind: 'codex',
    install: {
      url: 'https://developers.openai.com/codex/cli',
      posix: { address: 'https://chatgpt.com/codex/install.sh', shell: 'sh', unasked: 'CODEX_NON_INTERACTIVE' },
      windows: { address: 'https://chatgpt.com/codex/install.ps1', unasked: 'CODEX_NON_INTERACTIVE' },
    },
    signIn: { url: 'https://developers.openai.com/codex/auth', command: 'codex login' },
    signInOverSsh: 'codex login --device-auth',
    isSignedIn: async (ask, env) =>
      Boolean(env.CODEX_API_KEY) || hasOtherProvider(env) || (await ask('login', 'status')) !== undefined,
  }),
  command: (request) => ({
    program: 'codex',
    args: [
      // Nobody is there to approve, and its model does better if it knows.
      ...['exec', '--json', '--skip-git-repo-check', '-c', 'approval_policy="never"', ...flagsFor(request)],
      ...(request.resume ? ['resume', request.resume] : []),
      ...imageFlags(request),
      '-',
    ],
  }),
  needs,
  subscription: { overriddenBy: 'CODEX_API_KEY', isSignedIn: async (env) => hasSubscription(env) },
  reader: (request) => new CodexStream(new ThreadLog(request), request.model),
  tui: {
    startsAfresh: true,
    command: (request) => {
      // A daemon would outlive the try, and do its work out of our reach.
      const flags = [
        '--no-daemon',
        '--no-alt-screen',
        '-c',
        TITLE_SETTING,
        ...flagsFor(request),
        ...imageFlags(request),
        '--',
      ];
      const args = request.resume ? ['resume', ...flags, request.resume] : flags;
      return withPromptArgument({ program: 'codex', args }, request);
    },
    reader: (request) => new CodexTui(new ThreadLog(request)),
  },
};

function needs(env: Environment): Needs {
  const home = codexHome(env);
  return {
    hosts: ['api.openai.com', 'auth.openai.com', 'chatgpt.com'],
    variables: /^(OPENAI|CODEX)_/,
    settings: [join(home, 'config.toml')],
    signIns: [join(home, 'auth.json')],
    homes: [
      {
        path: home,
        state:
          /^(auth\.json|(archived_)?sessions|log|.*locks?|.*\.jsonl|.*\.sqlite.*|models_cache\.json|installation_id|version\.json)$/,
        settings: {
          'config.toml': '',
          'hooks.json': '{}\n',
          '.env': '',
          'AGENTS.md': '',
          ...folders('plugins', 'rules', 'skills'),
        },
        scratch: ['shell_snapshots', 'tmp', '.tmp'],
      },
    ],
    unimportant: /skills\/\.system|^ab\.chatgpt\.com|sentry\.io/,
  };
}

function flagsFor({ settings, profile, model, resultFolder, cwd }: TryRequest): string[] {
  return [
    ...(profile ? [`--profile=${profile}`] : []),
    ...(model ? [`--model=${model}`] : []),
    // In the sandbox it could not remember the answer.
    ...(settings.sandbox === 'on' ? ['-c', `projects={${JSON.stringify(cwd)}={trust_level="trusted"}}`] : []),
    ...(settings.allowAll
      ? ['--dangerously-bypass-approvals-and-sandbox']
      : ['--sandbox=workspace-write', `--add-dir=${resultFolder}`]),
  ];
}

/** It would split a path at a comma. */
function imageFlags({ images = [] }: TryRequest): string[] {
  return images.filter((path) => !path.includes(',')).map((path) => `--image=${path}`);
}

function hasSubscription(env: Environment): boolean {
  return /"refresh_token":\s*"/.test(settingsText(codexHome(env), 'auth.json')) && !hasOtherProvider(env);
}

/** `codex login status` knows only of OpenAI's accounts. */
function hasOtherProvider(env: Environment): boolean {
  const settings = attempt(() => providerSettings.parse(parse(settingsText(codexHome(env), 'config.toml'))));
  if (!settings) return false;
  const provider = settings.model_providers[settings.model_provider];
  if (provider?.env_key) return Boolean(env[provider.env_key]);
  return settings.model_provider !== 'openai' && !provider?.requires_openai_auth;
}
