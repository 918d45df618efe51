// Where the wrapper runs, and so where its command's output goes.

import { spawn } from 'node:child_process';
import { dirname } from 'node:path';
import * as nodePty from 'node-pty';
import type { TerminalSize } from '../../../core/api/models';
import { attempt } from '../attempt';
import type { Environment } from '../environment';
import { ownProgram } from '../paths';
import { TERMINAL } from '../terminal';
import { inCmd } from './command';

interface Host {
  /** Resolves when the last process has let go of it and all output has arrived. */
  drained: Promise<void>;
  write(keys: string): void;
  resize(size: TerminalSize): void;
  close(): void;
}

/** Starts the wrapper. */
export type Open = (env: Environment, onOutput: (text: string) => void) => Host;

const ATTRIBUTES = { query: '\x1b[c', answer: '\x1b[?1;2c' };

/** Output arrives as it was written. A console may redraw it, and break a JSON line at its right edge. */
export const inPipe: Open = (env, onOutput) => {
  const wrapper = ownProgram('windows-wrapper');
  const child = spawn(wrapper.program, wrapper.args, {
    env: { ...env, ...wrapper.env },
    stdio: ['ignore', 'pipe', 'pipe'],
    // It also gets a console of its own, out of reach of a Ctrl-C in ours.
    windowsHide: true,
  });
  for (const stream of [child.stdout, child.stderr]) {
    // Lines end as a terminal ends them.
    stream.setEncoding('utf8').on('data', (text: string) => onOutput(text.replace(/\r?\n/g, '\r\n')));
  }
  return {
    drained: new Promise((resolve, reject) => child.on('close', () => resolve()).on('error', reject)),
    write: () => undefined,
    resize: () => undefined,
    close: () => {
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
    },
  };
};

/** node-pty frees these only in `kill`, and the thread only if output follows that. */
interface Leftovers {
  _agent: { inSocket: { destroy(): void }; _conoutSocketWorker: { dispose(): void } };
}

/** A ConPTY, for a command that a person types to. */
export const inConsole: Open = (env, onOutput) => {
  const wrapper = ownProgram('windows-wrapper');
  // Only a console program is attached to a ConPTY, which the app's binary is not.
  const cmd = inCmd('"%RALPH_RUNTIME%" "%RALPH_WRAPPER%"', {
    ...env,
    ...wrapper.env,
    RALPH_RUNTIME: wrapper.program,
    RALPH_WRAPPER: wrapper.args[0] ?? '',
  });
  const pty = nodePty.spawn(cmd.program, cmd.args.join(' '), {
    cols: TERMINAL.cols,
    rows: TERMINAL.rows,
    cwd: dirname(cmd.program),
    env: cmd.env,
    // The one that node-pty ships passes escape sequences on in order, and closes by itself after its last process.
    useConptyDll: true,
  });

  let isOpen = true;
  let isGreeted = false;
  pty.onData((text) => {
    // It starts nothing for three seconds unless its first question is answered, and there may be no viewer yet.
    if (isGreeted || !text.includes(ATTRIBUTES.query)) return onOutput(text);
    isGreeted = true;
    pty.write(ATTRIBUTES.answer);
    onOutput(text.replace(ATTRIBUTES.query, ''));
  });
  return {
    drained: new Promise((resolve) => pty.onExit(() => resolve())),
    write: (keys) => isOpen && pty.write(keys),
    // Its command may have just ended.
    resize: ({ cols, rows }) => isOpen && attempt(() => pty.resize(cols, rows)),
    close: () => {
      isOpen = false;
      const { inSocket, _conoutSocketWorker: reader } = (pty as unknown as Leftovers)._agent;
      inSocket.destroy();
      reader.dispose();
    },
  };
};
