import type { Api } from '../../core/api/contract';
import { messageOf } from '../../core/problem';
import { activityOf } from '../../core/run/activity';
import { progressOf } from '../../core/run/progress';
import type { RunState } from '../../core/run/state';
import { type Host, openHost } from '../api/host';
import type { Listener } from '../engine/driver';
import type { ActiveRun } from '../runs/engine';
import { clientOf } from './client';
import { overridesOf, type RunFlags } from './flags';
import { Keyboard } from './keyboard';
import { closingSummary } from './summary';
import { EXIT, PlainOutput, print, printActivity, printJson } from './terminal';

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

export function activityPrinter(stream: NodeJS.WriteStream): Listener {
  return (event, before, after) => {
    if (event.type === 'run-halted' || event.type === 'turn-attended') return;
    for (const line of activityOf(event, before, after)) printActivity(line, stream);
  };
}

/** Drives a run to its halt in this terminal, and sets the exit code. Ctrl-C stops it in good order. */
export async function follow(
  flags: RunFlags & { verbose?: boolean },
  begin: (api: Api, host: Host) => Promise<unknown>,
): Promise<void> {
  const { json, verbose } = flags;
  const stream = json ? process.stderr : process.stdout;
  const person = json ? undefined : Keyboard.ifPresent();
  const printEvent = activityPrinter(stream);
  const show = (work: () => void): void => (person ? person.whenFree(work) : work());
  const output = verbose ? new PlainOutput(stream) : undefined;
  let launched: ActiveRun | undefined;
  const host: Host = openHost({
    onLaunch: (run) => {
      launched = run;
    },
    person,
    echo: output && ((text) => output.write(text)),
    listener: (event, before, after) => {
      output?.endLine();
      show(() => printEvent(event, before, after));
      void host.server.notice(event, after)?.then(({ url, problem }) => {
        const text = problem ? `${problem} The run goes on without it.` : `Agents can post decisions to ${url}`;
        show(() => printActivity({ tone: problem ? 'attention' : 'info', text }, stream));
      });
    },
  });
  const state = await begin(clientOf(host, overridesOf(flags)), host)
    .then(() => finish(launched))
    .finally(host.close);
  if (json) printJson(progressOf(state));
  else print(`\n${closingSummary(state, host.engine.runs(state.spec.project).folderOf(state.spec.id))}`);
  process.exitCode = exitCodeOf(state);
}

function finish(run: ActiveRun | undefined): Promise<RunState> {
  if (!run) throw new Error('No run was started');
  const { driver, finished } = run;
  for (const signal of STOP_SIGNALS) process.once(signal, () => driver.send({ type: 'halt-requested', how: 'stop' }));
  return finished.catch((error: unknown) => {
    // Not the input's fault, whatever kind of error it is: the run began, and can be resumed.
    throw new Error(messageOf(error));
  });
}

function exitCodeOf({ status, batch, onlyLoop }: RunState): number {
  if (status === 'done' || (status === 'paused' && (batch || onlyLoop))) return EXIT.done;
  return status === 'waiting' ? EXIT.needsPerson : EXIT.notDone;
}
