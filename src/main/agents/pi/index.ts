import { join } from 'node:path';
import { appRoot } from '../../system/paths';
import { KEYBOARD } from '../../system/platform';
import type { Adapter, AgentCommand, TurnRequest } from '../adapter';
import { withAllowance } from '../shared/allowance';
import { installedCli } from '../shared/cli-readiness';
import { PiStream } from './stream';
import { piTui } from './tui';

export const pi: Adapter = {
  ...installedCli({
    kind: 'pi',
    install: { url: 'https://pi.dev', command: 'npm install -g @earendil-works/pi-coding-agent' },
    signIn: { url: 'https://pi.dev', command: 'pi', hint: 'When Pi has started, type /login, and /quit afterwards.' },
    // It lists only the models that it has credentials for.
    isSignedIn: async (ask) => /^provider\s/m.test((await ask('--offline', '--list-models')) ?? ''),
  }),
  command: (request) => commandFor(request, ['--print', '--mode', 'json']),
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

function commandFor(request: TurnRequest, more: string[]): AgentCommand {
  const { model, resume } = request;
  return withAllowance(request, {
    program: 'pi',
    args: [
      ...['--extension', join(appRoot, 'out', 'main', 'pi-extension.js')],
      ...(model ? ['--model', model] : []),
      ...(resume ? ['--session', resume] : []),
      ...more,
    ],
  });
}
