import type { RemedyAction } from '../../../core/api/models';
import { api } from '../../store/api';
import { attempt } from '../../store/useAction';
import { passKeys, refuseTyping } from '../terminal/typing';

/** Runs a tool's remedy in `host`, and gives its exit code. When `signal` aborts, the command and the terminal end. */
export async function runInTerminal(
  host: HTMLElement,
  { tool, action }: { tool: string; action: RemedyAction },
  signal: AbortSignal,
): Promise<number | undefined> {
  // Home starts sooner without the terminal emulator.
  const { openTerminal } = await import('../terminal/openTerminal');
  const terminal = (await openTerminal(host, signal))?.terminal;
  if (!terminal) return undefined;
  passKeys(terminal, (keys) => void attempt(() => api.setup.type({ tool, keys })));
  terminal.onResize((size) => void attempt(() => api.setup.resize({ tool, ...size })));

  let hasPrinted = false;
  const { cols, rows } = terminal;
  for await (const update of await api.setup.run({ tool, action, cols, rows }, { signal })) {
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
