import { commandLineOf } from '../../../core/run/agents';
import { SHELL } from '../../system/platform';
import type { Adapter, AgentCommand, TryRequest, TuiReader } from '../adapter';

const BELL = '\x07';

/** Any shell command line. With a person there, it reads their typing from /dev/tty. */
export const commandAgent: Adapter = {
  command: inShell,
  tui: { command: (request) => ({ ...inShell(request), env: { RALPH_INTERACTIVE: '1' } }), reader: bellReader },
};

function inShell({ settings, profile }: TryRequest): AgentCommand {
  return { program: SHELL, args: ['-c', commandLineOf(settings, { kind: 'command', profile })] };
}

/** A command has no hooks. It calls the person by ringing the terminal's bell, and waits until they press Enter. */
function bellReader(): TuiReader {
  let isAsking = false;
  return {
    see: (output) => {
      // The same character ends the sequences that set a title or a link.
      // biome-ignore lint/suspicious/noControlCharactersInRegex: those sequences are what is looked for
      isAsking ||= output.replace(/\x1b\][^\x07\x1b]*\x07/g, '').includes(BELL);
    },
    typed: (keys) => {
      isAsking &&= !keys.includes('\r');
    },
    state: () => (isAsking ? 'asking' : 'working'),
  };
}
