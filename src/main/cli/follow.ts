import type { Api } from '../../core/api/contract';
import type { RunRef } from '../../core/api/desktop';
import { messageOf } from '../../core/problem';
import { activityOf } from '../../core/run/activity';
import { progressOf } from '../../core/run/progress';
import { isStuck, isUndelivered } from '../../core/run/pulls/news';
import { pullSummariesOf } from '../../core/run/pulls/standing';
import { canWake } from '../../core/run/pulls/tending';
import { isActive, type RunState } from '../../core/run/state';
import { type Host, openHost } from '../api/host';
import type { Listener } from '../engine/driver';
import { JournalReader } from '../engine/journal';
import { remoteOf } from '../remote/remote';
import type { ActiveRun } from '../runs/engine';
import { overridesOf, type RunFlags } from './flags';
import { followAway } from './follow-away';
import { Keyboard } from './keyboard';
import { clientForRuns } from './same-work';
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
  let away: RunRef | undefined;
  let shown = 0;
  const listener: Listener = (event, before, after) => {
    output?.endLine();
    show(() => printEvent(event, before, after));
  };
  const echo = output && ((text: string): void => output.write(text));
  const host: Host = openHost({
    onLaunch: (run) => {
      launched = run;
    },
    person,
    echo: echo && ((text) => away || echo(text)),
    listener: (event, before, after) => {
      if (!away) listener(event, before, after);
      void host.server.notice(event, after)?.then(({ url, problem }) => {
        const text = problem ? `${problem} The run goes on without it.` : `Agents can post decisions to ${url}`;
        show(() => printActivity({ tone: problem ? 'attention' : 'info', text }, stream));
      });
    },
  });
  remoteOf(host.engine).onAttend = (ref) => {
    if (away || launched) return;
    [away, shown] = [ref, new JournalReader(host.engine.runs(ref.project).folderOf(ref.run)).next().length];
  };
  const say = (text: string): void => printActivity({ tone: 'attention', text }, stream);
  const state = await begin(clientForRuns(host, overridesOf(flags)), host)
    .then(async () =>
      away
        ? withPulls(
            host,
            await followAway(host, away, { shown, listener, echo, say }),
            flags.watch && onStop(() => undefined),
          )
        : finish(host, () => launched, flags.watch),
    )
    .finally(host.close);
  if (json) printJson(progressOf(state));
  else print(`\n${closingSummary(state, host.engine.runs(state.spec.project).folderOf(state.spec.id))}`);
  process.exitCode = exitCodeOf(state) || pullsExitCode(state, flags.watch);
}

export function onStop(stop: () => void): AbortSignal {
  const stopping = new AbortController();
  stopping.signal.addEventListener('abort', stop);
  for (const signal of STOP_SIGNALS) process.once(signal, () => stopping.abort());
  return stopping.signal;
}

/** `latest` changes, since the run is resumed for each mend. */
async function finish(host: Host, latest: () => ActiveRun | undefined, watches = false): Promise<RunState> {
  const run = latest();
  if (!run) throw new Error('No run was started');
  const hadPulls = run.driver.state.pulls.some(({ url }) => url);
  const stopped = onStop(() => latest()?.driver.send({ type: 'halt-requested', how: 'stop' }));
  const halted = await run.finished.catch((error: unknown) => {
    // Not the input's fault, whatever kind of error it is: the run began, and can be resumed.
    throw new Error(messageOf(error));
  });
  if (hadPulls && !watches && canWake(halted)) {
    // Whoever goes on with a run whose pull requests are open means what has come back on them, too.
    const ref = { project: halted.spec.project, run: halted.spec.id };
    await host.tender.whenIdle(ref);
    if (!stopped.aborted) await host.tender.look(ref);
  }
  return withPulls(host, halted, watches && stopped);
}

/** With `until`, it stays and mends them. */
async function withPulls({ engine, tender }: Host, halted: RunState, until?: AbortSignal | false): Promise<RunState> {
  if (halted.deliver !== 'pr') return halted;
  const ref = { project: halted.spec.project, run: halted.spec.id };
  // Another process may have brought it back, and be opening them.
  if (halted.settings.host) tender.takeUp(ref);
  if (until) await tender.follow(ref, until);
  await tender.whenIdle(ref);
  const state = engine.runs(ref.project).load(ref.run);
  // Another process may have begun a mend since.
  return isActive(state.status) ? { ...halted, pulls: state.pulls } : state;
}

export function pullsExitCode(state: RunState, wasWatched = false): number {
  const pulls = pullSummariesOf(state);
  if (!isActive(state.status) && pulls.some((pull) => isUndelivered(state, pull))) return EXIT.notDone;
  if (!wasWatched) return EXIT.done;
  if (pulls.some(isStuck)) return EXIT.needsPerson;
  return pulls.every(({ standing }) => standing === 'merged') ? EXIT.done : EXIT.notDone;
}

function exitCodeOf({ status, batch, onlyLoop }: RunState): number {
  if (status === 'done' || (status === 'paused' && (batch || onlyLoop))) return EXIT.done;
  return status === 'waiting' ? EXIT.needsPerson : EXIT.notDone;
}
