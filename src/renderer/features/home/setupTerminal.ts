import type { Api } from '../../../core/api/contract';
import type { RemedyAction } from '../../../core/api/models';
import type { Computer } from '../../../core/computers/types';
import { api } from '../../store/api';
import { attempt } from '../../store/useAction';
import { passKeys, refuseTyping } from '../terminal/typing';

function setupOn(computer: Computer | undefined): Pick<Api['setup'], 'run' | 'type' | 'resize'> {
  if (!computer) return api.setup;
  const { host } = computer;
  return {
    run: (input, options) => api.computers.setUp({ ...input, host }, options),
    type: (input) => api.computers.type({ ...input, host }),
    resize: (input) => api.computers.resize({ ...input, host }),
  };
}

/** Runs a tool's remedy in `host`, and gives its exit code. When `signal` aborts, the command and the terminal end. */
export async function runInTerminal(
  host: HTMLElement,
  { tool, action, computer }: { tool: string; action: RemedyAction; computer?: Computer },
  signal: AbortSignal,
): Promise<number | undefined> {
  // Home starts sooner without the terminal emulator.
  const { openTerminal } = await import('../terminal/openTerminal');
  const terminal = (await openTerminal(host, signal))?.terminal;
  if (!terminal) return undefined;
  const setup = setupOn(computer);
  passKeys(terminal, (keys) => void attempt(() => setup.type({ tool, keys })));
  terminal.onResize((size) => void attempt(() => setup.resize({ tool, ...size })));

  let hasPrinted = false;
  const { cols, rows } = terminal;
  for await (const update of await setup.run({ tool, action, cols, rows }, { signal })) {
    if ('exitCode' in update) {
      refuseTyping(terminal);
      return update.exitCode;
    }
    // Any sooner, the dialog would take the focus back, as its button has just gone.
    if (!hasPrinted) terminal.focus();
    hasPrinted = true;
    terminal.write(update.text);
  }
  return undefined;
}
