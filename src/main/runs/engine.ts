import { join } from 'node:path';
import { Problem } from '../../core/problem';
import type { Command, RunEvent } from '../../core/run/events';
import { interrupt } from '../../core/run/resume';
import type { RunSpec } from '../../core/run/spec';
import { isActive, type RunState } from '../../core/run/state';
import type { Echo, TaskSource } from '../engine/context';
import { Driver, type Listener } from '../engine/driver';
import { Journal } from '../engine/journal';
import type { Person } from '../engine/person';
import { Fleet } from '../fleet/fleet';
import { knownServers } from '../fleet/servers';
import { Forges } from '../forges/forges';
import { LinearKey } from '../projects/linear-key';
import { withChosenPrograms } from '../projects/programs';
import { addPermits } from '../projects/project';
import { adoptChecks } from '../projects/proposed-checks';
import { rememberProject } from '../projects/recent';
import { withOwnNode } from '../projects/sample';
import { restrictDataFolder } from '../system/data-folder';
import { type Environment, inheritable, ourSecretsIn } from '../system/environment';
import { causeOf } from '../system/files';
import { addKnownSecrets } from '../system/known-secrets';
import { claim, type Release, withLock } from '../system/lock';
import { dataHome } from '../system/paths';
import { personalEnvironment } from '../system/personal-environment';
import { takeProxyFrom } from '../system/proxy';
import { runInPty } from '../system/pty';
import type { Runner } from '../system/runner';
import { type Cipher, SecretStore } from '../system/secret-store';
import { visitOf } from './away';
import type { BaseFinder } from './base';
import { type Need, needHeldAway, needOfJournal, needsOf, takeAll, takePool, WHOLE_PROJECT } from './claims';
import { Dispatcher, nextSitting, personFor } from './dispatcher';
import { asOnlyPick } from './one-pick';
import { closingOnError, type Opening } from './opening';
import { refuseReplays } from './replays';
import { type Resumption, reopen } from './resume';
import { RunStore } from './store';
import { keepSummary } from './summaries';
import { trimWorktrees } from './worktrees';

/** A run that has started or resumed. One on another computer does not finish in this process. */
export interface BegunRun {
  id: string;
  finished?: Promise<RunState>;
}

export interface ActiveRun extends BegunRun {
  driver: Driver;
  /** Resolves when the run has halted and let go of all that it held. */
  finished: Promise<RunState>;
}

export interface EngineOptions {
  /** A rehearsal has a data folder of its own, the environment of the real engine, and a stand-in for every process. */
  rehearsal?: { home: string; env: Promise<Environment>; runner: Runner };
  loginShell?: boolean;
  listener?: Listener;
  person?: Person;
  /** Awaited before another process can see that this one drives a run. */
  beforeLaunch?: () => Promise<unknown>;
  /** Called each time that a run starts or resumes. */
  onLaunch?: (run: ActiveRun) => void;
  /** What a run follows besides its own files. */
  sourcesOf?: (state: RunState) => TaskSource[];
  echo?: Echo;
  /** Without one, no secret is kept. */
  cipher?: Cipher;
}

/** Drives the runs of one process, in its environment. Projects are real paths. */
export class Engine {
  readonly home: string;
  /** Takes the interactive tries. */
  readonly person?: Person;
  readonly linearKey: LinearKey;
  readonly forges: Forges;
  readonly runner: Runner;
  /** The port to which a classic loop's prompts post. */
  restPort?: () => Promise<number | undefined>;
  findBase?: BaseFinder;
  readonly dispatcher: Dispatcher = new Dispatcher(this);
  private environment?: Promise<Environment>;
  private upkeep: Promise<void> = Promise.resolve();
  /** By id. */
  private readonly active = new Map<string, ActiveRun>();

  constructor(private readonly options: EngineOptions = {}) {
    const { rehearsal, person, cipher } = options;
    this.home = rehearsal?.home ?? dataHome();
    restrictDataFolder();
    this.environment = rehearsal?.env;
    this.runner = rehearsal?.runner ?? runInPty;
    this.person = person;
    const secrets = new SecretStore(this.home, cipher);
    this.linearKey = new LinearKey(secrets);
    knownServers(this.home).secrets = secrets;
    this.forges = new Forges(secrets, () => this.env);
  }

  /** For the processes that it starts. It may take a login shell, so it waits until it is needed. */
  get env(): Promise<Environment> {
    this.environment ??= personalEnvironment(this.options.loginShell ?? false).then((env) => {
      this.linearKey.fromEnvironment = env.LINEAR_API_KEY;
      this.forges.useVariables(env);
      takeProxyFrom(env);
      knownServers(this.home).variables = env;
      addKnownSecrets(...ourSecretsIn(env));
      return withChosenPrograms(this.home, inheritable(env));
    });
    return this.environment;
  }

  /** The person's profile has changed. Runs that are going keep what they have. */
  forgetEnvironment(): void {
    this.environment = this.options.rehearsal?.env;
  }

  get busy(): boolean {
    return this.active.size > 0;
  }

  /** The run, for as long as this process drives it and it takes commands. */
  going(run: string): ActiveRun | undefined {
    const active = this.active.get(run);
    return active && isActive(active.driver.state.status) ? active : undefined;
  }

  runs(project: string): RunStore {
    return new RunStore(this.home, project);
  }

  async resume(project: string, run: string, asked: Resumption = {}): Promise<BegunRun> {
    const [runs, { dispatcher }] = [this.runs(project), this];
    await dispatcher.recall(project, run);
    await this.letGo(run);
    const state = runs.load(run);
    if (runs.isAway(run) && !asked.command) return dispatcher.attend(project, run);
    const { departure, how, opened } = nextSitting(state, runs.folderOf(run), asked);
    const wanted = { ...state, deliver: how.overrides?.deliver ?? state.deliver };
    const needs = how.command?.type === 'halt-requested' ? [needOfJournal(run)] : needsOf(wanted, how);
    const open: Opening = (runFolder, announce) =>
      closingOnError(new Journal(runFolder), async (journal) => {
        const settle = departure && ((spec: RunSpec) => dispatcher.settle(spec));
        // The forge is known only to the computer that sent the run, which has found its base.
        const findBase = visitOf(runFolder)?.sitting ? undefined : this.findBase;
        await reopen(journal, { home: this.home, runFolder, env: await this.env, announce, findBase, settle }, how);
        opened(journal);
      });
    return asOnlyPick<BegunRun>(runs, state, asked, () =>
      departure ? dispatcher.dispatch(wanted, departure, needs, open) : this.launch(project, wanted, needs, open),
    );
  }

  /** Hands a command to the run's driver. A halted run is resumed to take it. */
  async send(project: string, run: string, command: Command): Promise<BegunRun | undefined> {
    const active = this.active.get(run);
    if (active?.driver.send(command)) return active;
    const isPause = command.type === 'halt-requested' && command.how === 'pause';
    return isPause && !this.runs(project).isLive(run) ? undefined : this.resume(project, run, { command });
  }

  /** Tells this process's listener of a fact that was added to a run that it does not drive. */
  announce(event: RunEvent, before: RunState | undefined, after: RunState): void {
    this.options.listener?.(event, before, after);
  }

  /** A fact about a pull request takes a halted run's journal for a moment. A resume waits for that, and is not refused. */
  betweenFacts<T>(run: string, work: () => Promise<T>): Promise<T> {
    return withLock(join(this.home, 'tending'), `fact-${run}`, work);
  }

  /** Does something to a halted run, to a task file or to the project, while no run can have it. */
  async exclusively<T>(project: string, work: () => Promise<T>, need: Need = WHOLE_PROJECT): Promise<T> {
    const release = await this.take(project, [need]);
    return work().finally(release);
  }

  /** Ends every process. The runs are left interrupted, to be offered for resume. */
  async close(): Promise<void> {
    const runs = [...this.active.values()];
    for (const { driver } of runs) driver.abandon();
    await Promise.allSettled(runs.map((run) => run.finished));
    await this.upkeep;
  }

  /** A run that has just halted still holds what it needed, until its last process has ended. */
  private async letGo(only?: string): Promise<void> {
    const leaving = [...this.active.values()].filter(({ id }) => (only ?? id) === id && !this.going(id));
    await Promise.allSettled(leaving.map(({ finished }) => finished));
  }

  private async take(project: string, needs: Need[]): Promise<Release> {
    refuseReplays(this.home, project);
    await this.letGo();
    const runs = this.runs(project);
    const release = await takeAll(runs.lockFolder, needs);
    const need = needHeldAway(runs.runsFolder, needs);
    if (!need) return release;
    release();
    throw new Problem(need.refusal, 'conflict');
  }

  /** What a sitting of the run needs, on whichever computer it is held. */
  takeFor(project: string, { spec, pulls }: RunState, needs: Need[]): Promise<Release> {
    const taking = (): Promise<Release> => this.take(project, needs);
    return pulls.length ? this.betweenFacts(spec.id, taking) : taking();
  }

  /** Drives the journal that `open` gives, whose run is as `expected`. For `startRun` and `resume` alone. */
  async launch(project: string, expected: RunState, needs: Need[], open: Opening): Promise<ActiveRun> {
    const [{ id }, { lockFolder }] = [expected.spec, this.runs(project)];
    await this.options.beforeLaunch?.();
    const held = [await this.takeFor(project, expected, needs)];
    const release = (): void => {
      for (const each of held.toReversed()) each();
    };
    try {
      held.push(claim(lockFolder, id));
      rememberProject(this.home, project);
      const runFolder = this.runs(project).folderOf(id);
      const listener: Listener = (event, before, after) => {
        if (before && after.permits.length > before.permits.length) addPermits(this.home, project, after.permits);
        // The halt makes up for a crash just after the landing.
        if (event.type === 'landed' || event.type === 'run-halted') adoptChecks(this.home, after);
        this.options.listener?.(event, before, after);
      };
      const context = { state: expected, runFolder, env: await this.env };
      const seats = expected.deliver === 'in-place' ? undefined : await takePool(lockFolder, context);
      if (seats) held.push(seats.release);
      const journal = await open(runFolder, listener);
      if (seats && seats.pool !== journal.state.pool) journal.append({ type: 'pool-taken', pool: seats.pool });
      const began = Date.now();
      const env = journal.state.settings.agents.includes('scripted')
        ? withOwnNode(this.home, await this.env)
        : await this.env;
      const { workers } = journal.state.settings;
      const driver = new Driver({
        journal,
        home: this.home,
        runFolder,
        env,
        runner: this.runner,
        isRehearsal: this.runner !== runInPty,
        restPort: () => this.restPort?.(),
        listener,
        sources: this.options.sourcesOf?.(journal.state),
        person: personFor(this.person, runFolder, journal),
        echo: this.options.echo,
        workers: workers && this.runner === runInPty ? (run) => new Fleet(workers, this.home, run) : undefined,
      });
      this.runs(project).setBreakdown(id, undefined);
      const driving = driver.run();
      // The window does not wait for the end, so it is told this way.
      driving.catch((error: unknown) => this.runs(project).setBreakdown(id, causeOf(error)));
      const finished = driving.finally(() => {
        this.active.delete(id);
        journal.close();
        keepSummary(runFolder, interrupt(journal.state));
        release();
        this.upkeep = this.upkeep.then(() => trimWorktrees(this.home, env, began)).catch(() => undefined);
      });
      finished.catch(() => undefined);
      const active = { id, driver, finished };
      this.active.set(id, active);
      this.options.onLaunch?.(active);
      return active;
    } catch (error) {
      release();
      throw error;
    }
  }
}
