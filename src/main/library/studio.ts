import { Problem } from '../../core/problem';
import { refusalOf } from '../../core/run/commands';
import type { Command, Fact, RunSettings, RunSpec } from '../../core/run/events';
import { interrupt } from '../../core/run/resume';
import { isActive, type RunState } from '../../core/run/state';
import { isResumable } from '../../core/run/summary';
import type { Echo } from '../engine/context';
import { Driver, type Listener, runMark } from '../engine/driver';
import { Journal } from '../engine/journal';
import type { Person } from '../engine/person';
import { dirtyInProject } from '../engine/workspaces/project-folder';
import { clearStaleLocks } from '../engine/workspaces/worktree-folders';
import { restrictDataFolder } from '../system/data-folder';
import { childEnvironment, type Environment } from '../system/environment';
import { causeOf } from '../system/files';
import { takeLock } from '../system/lock';
import { dataHome } from '../system/paths';
import { type Runner, runInPty } from '../system/pty';
import { endTree } from '../system/tree';
import { type Cipher, LinearKey } from './context/linear-key';
import { draftOf } from './new-run';
import { withChosenPrograms } from './programs';
import { rememberProject } from './recent';
import { requireAgents, settingsFor } from './run-settings';
import { RunStore } from './runs';
import { withOwnNode } from './sample';
import { refuseReplays } from './sharing/replays';

export interface ActiveRun {
  id: string;
  driver: Driver;
  /** Resolves when the run has halted and let go of the project. */
  finished: Promise<RunState>;
}

export interface Resumption {
  /** Flags given this time, on top of those given before. */
  overrides?: Partial<RunSettings>;
  spec?: Partial<Pick<RunSpec, 'flow' | 'taskOptions'>>;
  /** What the person asked for that made the run resume. Without it, every failed item is retried. */
  command?: Command;
  /** Gives facts to record before anything starts. */
  prelude?(state: RunState): Fact[];
}

interface StudioOptions {
  /** A rehearsal has a data folder of its own, the environment of the real studio, and a stand-in for every process. */
  rehearsal?: { home: string; env: Promise<Environment>; runner: Runner };
  loginShell?: boolean;
  listener?: Listener;
  person?: Person;
  /** Called each time that a run starts or resumes. */
  onLaunch?: (run: ActiveRun) => void;
  echo?: Echo;
  /** Without one, no secret is kept. */
  cipher?: Cipher;
}

/** The engines of one process: at most one for each project, here or anywhere else. Projects are real paths. */
export class Studio {
  readonly home: string;
  /** Takes the interactive turns. */
  readonly person?: Person;
  readonly linearKey: LinearKey;
  private readonly loginShell: boolean;
  private environment?: Promise<Environment>;
  private readonly runner: Runner;
  private readonly listener?: Listener;
  private readonly echo?: Echo;
  private readonly onLaunch: StudioOptions['onLaunch'];
  private readonly active = new Map<string, ActiveRun>();

  constructor({ rehearsal, loginShell = false, listener, person, onLaunch, echo, cipher }: StudioOptions = {}) {
    this.home = rehearsal?.home ?? dataHome();
    restrictDataFolder();
    this.loginShell = loginShell;
    this.environment = rehearsal?.env;
    this.runner = rehearsal?.runner ?? runInPty;
    this.listener = listener;
    this.person = person;
    this.onLaunch = onLaunch;
    this.echo = echo;
    this.linearKey = new LinearKey(this.home, cipher);
  }

  /** For the processes that it starts. It may take a login shell, so it waits until it is needed. */
  get env(): Promise<Environment> {
    this.environment ??= childEnvironment(this.loginShell).then((env) => withChosenPrograms(this.home, env));
    return this.environment;
  }

  get busy(): boolean {
    return this.active.size > 0;
  }

  runs(project: string): RunStore {
    return new RunStore(this.home, project);
  }

  /** `listings` give the run its first items. */
  async start(spec: RunSpec, listings: Fact[], prelude?: Resumption['prelude']): Promise<ActiveRun> {
    const settings = await requireAgents(spec.flow, settingsFor(this.home, spec), await this.env);
    const opening: Fact[] = [{ type: 'run-started', spec, settings }, ...listings];
    const draft = draftOf(opening);
    return this.launch(spec.project, spec.id, async (folder) => {
      const events = Journal.create(folder, [...opening, ...(prelude?.(draft) ?? [])]);
      const journal = new Journal(folder);
      for (const event of events) this.listener?.(event, undefined, journal.state);
      return journal;
    });
  }

  async resume(
    project: string,
    run: string,
    { overrides, command, prelude, ...how }: Resumption = {},
  ): Promise<ActiveRun> {
    this.runs(project).locate(run);
    return this.launch(project, run, (folder) =>
      closingOnError(new Journal(folder), async (journal) => {
        const state = interrupt(journal.state);
        const refusal = isResumable(state)
          ? command && refusalOf(state, command)
          : 'This run is over, and cannot be resumed.';
        if (refusal) throw new Problem(refusal, 'conflict');
        const spec = { ...how.spec, overrides: { ...state.spec.overrides, ...overrides } };
        const isStop = command?.type === 'halt-requested';
        const env = await this.env;
        const settings = isStop
          ? state.settings
          : await requireAgents(spec.flow ?? state.spec.flow, settingsFor(this.home, { ...state.spec, ...spec }), env);

        await endTree(runMark(run));
        clearStaleLocks(folder);
        const { dirtyAtHalt } = state;
        const dirty = dirtyAtHalt && (await dirtyInProject({ state, runFolder: folder, env }));
        const record = (fact: Fact): void => {
          const before = journal.state;
          const event = journal.append(fact);
          this.listener?.(event, before, journal.state);
        };
        record({ type: 'run-resumed', settings, spec, edited: dirty?.filter((path) => !dirtyAtHalt?.includes(path)) });
        for (const fact of command ? [command] : impliedBy(state)) record(fact);
        for (const fact of prelude?.(journal.state) ?? []) record(fact);
      }),
    );
  }

  /** Hands a command to the run's driver. A halted run is resumed to take it. */
  async send(project: string, run: string, command: Command): Promise<ActiveRun | undefined> {
    const active = this.active.get(project);
    if (active?.id === run && active.driver.send(command)) return active;
    const isPause = command.type === 'halt-requested' && command.how === 'pause';
    return isPause && !this.runs(project).isLive(run) ? undefined : this.resume(project, run, { command });
  }

  /** Does something to a halted run, or to the project, while no engine can work in it. */
  async exclusively<T>(project: string, work: () => Promise<T>): Promise<T> {
    const release = await this.lock(project, 'upkeep');
    return work().finally(release);
  }

  /** Ends every process. The runs are left interrupted, to be offered for resume. */
  async close(): Promise<void> {
    const runs = [...this.active.values()];
    for (const { driver } of runs) driver.abandon();
    await Promise.allSettled(runs.map((run) => run.finished));
  }

  private async lock(project: string, purpose: string): Promise<() => void> {
    refuseReplays(this.home, project);
    const leaving = this.active.get(project);
    if (leaving && !isActive(leaving.driver.state.status)) await leaving.finished.catch(() => undefined);
    const lock = takeLock(this.runs(project).lockFolder, purpose);
    if (typeof lock === 'function') return lock;
    const where = lock.pid === process.pid ? '' : ` in another Ralph Studio (process ${lock.pid})`;
    throw new Problem(
      `This project already has a run going${where}. Wait for it to end, or stop it there first.`,
      'conflict',
    );
  }

  private async launch(project: string, id: string, open: (folder: string) => Promise<Journal>): Promise<ActiveRun> {
    const release = await this.lock(project, id);
    try {
      rememberProject(this.home, project);
      const runFolder = this.runs(project).folderOf(id);
      const journal = await open(runFolder);
      const env = journal.state.settings.agents.includes('scripted')
        ? withOwnNode(this.home, await this.env)
        : await this.env;
      const driver = new Driver({
        journal,
        runFolder,
        env,
        runner: this.runner,
        listener: this.listener,
        person: this.person,
        echo: this.echo,
      });
      this.runs(project).setBreakdown(id, undefined);
      const driving = driver.run();
      // The window does not wait for the end, so it is told this way.
      driving.catch((error: unknown) => this.runs(project).setBreakdown(id, causeOf(error)));
      const finished = driving.finally(() => {
        this.active.delete(project);
        journal.close();
        release();
      });
      finished.catch(() => undefined);
      const active = { id, driver, finished };
      this.active.set(project, active);
      this.onLaunch?.(active);
      return active;
    } catch (error) {
      release();
      throw error;
    }
  }
}

/**
 * Resuming is itself an answer: "try again" to whatever was blocked, and "allow more" to a run that ended at its
 * limits. After a crash the limits stand.
 */
function impliedBy(state: RunState): Command[] {
  return state.items.flatMap(({ key: item, status, question }): Command[] => {
    if (question?.kind === 'blocked') return [{ type: 'answered', item, accepted: true, text: '' }];
    return status === 'failed' && state.status === 'failed' ? [{ type: 'item-retried', item }] : [];
  });
}

async function closingOnError(journal: Journal, work: (journal: Journal) => Promise<void>): Promise<Journal> {
  try {
    await work(journal);
    return journal;
  } catch (error) {
    journal.close();
    throw error;
  }
}
