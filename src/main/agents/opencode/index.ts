import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as z from 'zod';
import { Problem } from '../../../core/problem';
import type { Environment } from '../../system/environment';
import { appRoot } from '../../system/paths';
import type { Adapter, AgentCommand, Companion, TryRequest } from '../adapter';
import { withAllowance } from '../shared/allowance';
import { installedCli, settingsText } from '../shared/cli-readiness';
import { EVENTS_VARIABLE, eventsFolder, takeEvents } from '../shared/hook-events';
import { folders, inHome, type Needs, PROVIDER_HOSTS, PROVIDER_VARIABLES } from '../shared/needs';
import { withPromptArgument } from '../shared/prompt-argument';
import { permissionsFor, WEB } from './permissions';
import { OpenCodeStream } from './stream';
import { OpenCodeTui } from './tui';

const PLUGIN = pathToFileURL(join(appRoot, 'out', 'main', 'opencode-plugin.js')).href;
const inlineSettings = z.looseObject({
  plugin: z.array(z.unknown()).optional(),
  experimental: z.looseObject({}).optional(),
});

export const opencode: Adapter = {
  ...installedCli({
    kind: 'opencode',
    install: {
      url: 'https://opencode.ai/docs',
      posix: { address: 'https://opencode.ai/install', shell: 'bash' },
      npm: 'opencode-ai',
    },
    signIn: { url: 'https://opencode.ai/docs/providers', command: 'opencode auth login' },
    isSignedIn: (_, env) => hasProvider(env),
  }),
  command: (request) =>
    commandFor(request, [
      'run',
      '--format=json',
      // Without a title, it pays a model to think of one.
      request.resume ? `--session=${request.resume}` : '--title=Ralph Studio',
      ...(request.images ?? []).map((path) => `--file=${path}`),
    ]),
  needs,
  reader: () => new OpenCodeStream(),
  tui: {
    startsAfresh: true,
    command: (request) =>
      withPromptArgument(
        commandFor(request, request.resume ? [`--session=${request.resume}`] : []),
        request,
        '--prompt=',
      ),
    reader: () => new OpenCodeTui(),
  },
};

export function openCodeCompanion({ env, folder, settings }: TryRequest): Companion {
  const [events, reader] = [eventsFolder(folder), new OpenCodeTui()];
  // Left alone, it would run any command without putting it to the client.
  const asking = settings.allowAll ? {} : { bash: 'ask', ...WEB };
  return {
    env: { ...environmentFor(env, asking), [EVENTS_VARIABLE]: events },
    poll: () =>
      takeEvents(events)
        .flatMap((event) => reader.hear(event))
        .filter(({ type }) => type === 'usage' || type === 'failed'),
  };
}

function commandFor(request: TryRequest, args: string[]): AgentCommand {
  const { model, env, settings } = request;
  return withAllowance(request, {
    program: 'opencode',
    args: [...args, ...(model ? [`--model=${model}`] : []), ...(settings.allowAll ? ['--auto'] : [])],
    env: environmentFor(env, settings.allowAll ? {} : permissionsFor(request)),
  });
}

function environmentFor(env: Environment, permissions: object): Environment {
  const own = settingsIn(env, 'OPENCODE_CONFIG_CONTENT');
  const config = {
    ...own,
    plugin: [...(own.plugin ?? []), PLUGIN],
    // Otherwise one refused command ends the try, even if the agent could have done without it.
    experimental: { continue_loop_on_deny: true, ...own.experimental },
  };
  return {
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
    OPENCODE_PERMISSION: JSON.stringify({ ...settingsIn(env, 'OPENCODE_PERMISSION'), ...permissions }),
  };
}

/** What the person already passes in a variable that we have to set. */
function settingsIn(env: Environment, variable: string): z.infer<typeof inlineSettings> {
  try {
    return inlineSettings.parse(JSON.parse(env[variable] || '{}'));
  } catch {
    throw new Problem(`The variable ${variable} does not hold a plain JSON object. Correct it, or unset it.`);
  }
}

function foldersOf(env: Environment): Record<'data' | 'config' | 'state', string> {
  return {
    data: join(env.XDG_DATA_HOME || inHome(env, '.local', 'share'), 'opencode'),
    config: join(env.XDG_CONFIG_HOME || inHome(env, '.config'), 'opencode'),
    state: join(env.XDG_STATE_HOME || inHome(env, '.local', 'state'), 'opencode'),
  };
}

function needs(env: Environment): Needs {
  const { data, config, state } = foldersOf(env);
  return {
    hosts: [...PROVIDER_HOSTS, 'models.dev'],
    variables: PROVIDER_VARIABLES,
    settings: [join(config, 'opencode.json'), join(config, 'opencode.jsonc'), env.OPENCODE_CONFIG ?? ''],
    signIns: [join(data, 'auth.json'), join(data, 'mcp-auth.json')],
    homes: [
      { path: data, state: /^(?!bin$)/, settings: folders('bin'), scratch: ['snapshot'] },
      { path: state, state: /./ },
    ],
    expected: { [join(config, '.gitignore')]: 'node_modules\n' },
    env: { OPENCODE_DISABLE_AUTOUPDATE: '1' },
    unimportant: /\/opencode\//,
  };
}

/** Asking OpenCode itself takes seconds, so this looks where it would. */
function hasProvider(env: Environment): boolean {
  if (Object.entries(env).some(([name, value]) => name.endsWith('_API_KEY') && value)) return true;
  const { data, config } = foldersOf(env);
  const settings = settingsText(config, 'opencode.json') + settingsText(config, 'opencode.jsonc');
  return settingsText(data, 'auth.json').includes('"type"') || settings.includes('"provider"');
}
