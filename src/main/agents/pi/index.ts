import { join } from 'node:path';
import type { Environment } from '../../system/environment';
import { appRoot } from '../../system/paths';
import { KEYBOARD } from '../../system/platform';
import type { Adapter, AgentCommand, TryRequest } from '../adapter';
import { withAllowance } from '../shared/allowance';
import { installedCli } from '../shared/cli-readiness';
import { folders, inHome, type Needs, PROVIDER_HOSTS, PROVIDER_VARIABLES } from '../shared/needs';
import { PiStream } from './stream';
import { piTui } from './tui';

export const pi: Adapter = {
  ...installedCli({
    kind: 'pi',
    install: {
      url: 'https://pi.dev',
      posix: { address: 'https://pi.dev/install.sh', shell: 'sh' },
      windows: { address: 'https://pi.dev/install.ps1' },
    },
    signIn: { url: 'https://pi.dev', command: 'pi', hint: 'When Pi has started, type /login, and /quit afterwards.' },
    // It lists only the models that it has credentials for.
    isSignedIn: async (ask) => /^provider\s/m.test((await ask('--offline', '--list-models')) ?? ''),
  }),
  command: (request) => commandFor(request, ['--print', '--mode', 'json']),
  needs,
  reader: ({ cwd }) => new PiStream(cwd),
  tui: {
    command: (request) => ({
      // In this mode the conversation stays in the pane's scrollback.
      ...commandFor(request, ['--tui-mode', 'regular', `@${request.promptFile}`]),
      // It shows its interface only when standard input is the terminal.
      input: KEYBOARD,
    }),
    reader: piTui,
  },
};

function needs(env: Environment): Needs {
  const home = env.PI_CODING_AGENT_DIR || inHome(env, '.pi', 'agent');
  return {
    hosts: PROVIDER_HOSTS,
    variables: PROVIDER_VARIABLES,
    settings: [join(home, 'models.json')],
    signIns: [join(home, 'auth.json'), join(home, 'models.json')],
    homes: [
      {
        path: home,
        state: /^(auth\.json|sessions|.*\.lock|.*\.log|models-store\.json)$/,
        settings: {
          'settings.json': '{}\n',
          'models.json': '{ "providers": {} }\n',
          ...folders('bin', 'extensions', 'prompts', 'skills'),
        },
      },
    ],
    unimportant: /^pi\.dev/,
  };
}

function commandFor(request: TryRequest, more: string[]): AgentCommand {
  const { model, resume, images = [] } = request;
  return withAllowance(request, {
    program: 'pi',
    args: [
      ...['--extension', join(appRoot, 'out', 'main', 'pi-extension.js')],
      ...(model ? ['--model', model] : []),
      ...(resume ? ['--session', resume] : []),
      ...more,
      ...images.map((path) => `@${path}`),
    ],
  });
}
