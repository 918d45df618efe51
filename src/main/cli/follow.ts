import { messageOf } from '../../core/problem';
import { activityOf } from '../../core/run/activity';
import { progressOf } from '../../core/run/progress';
import type { RunState } from '../../core/run/state';
import { RestServer } from '../api/rest-server';
import type { Listener } from '../engine/driver';
import { type ActiveRun, Studio } from '../runs/studio';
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
  json: boolean | undefined,
  begin: (studio: Studio, server: RestServer) => Promise<ActiveRun>,
  verbose?: boolean,
): Promise<void> {
  const stream = json ? process.stderr : process.stdout;
  const person = json ? undefined : Keyboard.ifPresent();
  const printEvent = activityPrinter(stream);
  const show = (work: () => void): void => (person ? person.whenFree(work) : work());
  const output = verbose ? new PlainOutput(stream) : undefined;
  const studio = new Studio({
    person,
    echo: output && ((text) => output.write(text)),
    listener: (event, before, after) => {
      output?.endLine();
      show(() => printEvent(event, before, after));
      void server.notice(event, after)?.then(({ url, problem }) => {
        const text = problem ? `${problem} The run goes on without it.` : `Agents can post decisions to ${url}`;
        show(() => printActivity({ tone: problem ? 'attention' : 'info', text }, stream));
      });
    },
  });
  const server: RestServer = new RestServer(studio);
  const state = await begin(studio, server)
    .then(finish)
    .finally(() => server.close());
  if (json) printJson(progressOf(state));
  else print(`\n${closingSummary(state, studio.runs(state.spec.project).folderOf(state.spec.id))}`);
  process.exitCode = exitCodeOf(state);
}

function finish({ driver, finished }: ActiveRun): Promise<RunState> {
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
