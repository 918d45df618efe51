import { Problem } from '../../core/problem';
import type { Command } from '../../core/run/events';
import { isActive, type RunState } from '../../core/run/state';
import type { Echo } from '../engine/context';
import { Driver, type Listener } from '../engine/driver';
import { Journal } from '../engine/journal';
import type { Person } from '../engine/person';
import { type Cipher, LinearKey } from '../projects/linear-key';
import { withChosenPrograms } from '../projects/programs';
import { addPermits } from '../projects/project';
import { rememberProject } from '../projects/recent';
import { withOwnNode } from '../projects/sample';
import { restrictDataFolder } from '../system/data-folder';
import { type Environment, inheritable, personalEnvironment } from '../system/environment';
import { causeOf } from '../system/files';
import { takeLock } from '../system/lock';
import { dataHome } from '../system/paths';
import { type Runner, runInPty } from '../system/pty';
import { refuseReplays } from './replays';
import { type Resumption, reopen } from './resume';
import { RunStore } from './store';
import { trimWorktrees } from './worktrees';

export interface ActiveRun {
  id: string;
  driver: Driver;
  /** Resolves when the run has halted and let go of the project. */
  finished: Promise<RunState>;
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
  /** The port to which a classic loop's prompts post. */
  restPort?: () => Promise<number | undefined>;
  private readonly loginShell: boolean;
  private environment?: Promise<Environment>;
  private readonly runner: Runner;
  private readonly listener?: Listener;
  private readonly echo?: Echo;
  private readonly onLaunch: StudioOptions['onLaunch'];
  private upkeep: Promise<void> = Promise.resolve();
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
    this.environment ??= personalEnvironment(this.loginShell).then((env) => {
      this.linearKey.fromEnvironment = env.LINEAR_API_KEY;
      return withChosenPrograms(this.home, inheritable(env));
    });
    return this.environment;
  }

  get busy(): boolean {
    return this.active.size > 0;
  }

  runs(project: string): RunStore {
    return new RunStore(this.home, project);
  }

  async resume(project: string, run: string, how: Resumption = {}): Promise<ActiveRun> {
    this.runs(project).locate(run);
    return this.launch(project, run, (runFolder, announce) =>
      closingOnError(new Journal(runFolder), async (journal) =>
        reopen(journal, { home: this.home, runFolder, env: await this.env, announce }, how),
      ),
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
    await this.upkeep;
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

  /** Drives the journal that `open` gives. For `startRun` and `resume` alone. */
  async launch(
    project: string,
    id: string,
    open: (folder: string, announce: Listener) => Promise<Journal>,
  ): Promise<ActiveRun> {
    const release = await this.lock(project, id);
    try {
      rememberProject(this.home, project);
      const runFolder = this.runs(project).folderOf(id);
      const listener: Listener = (event, before, after) => {
        if (before && after.permits.length > before.permits.length) addPermits(this.home, project, after.permits);
        this.listener?.(event, before, after);
      };
      const journal = await open(runFolder, listener);
      const began = Date.now();
      const env = journal.state.settings.agents.includes('scripted')
        ? withOwnNode(this.home, await this.env)
        : await this.env;
      const driver = new Driver({
        journal,
        runFolder,
        env,
        runner: this.runner,
        isRehearsal: this.runner !== runInPty,
        restPort: () => this.restPort?.(),
        listener,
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
        this.upkeep = this.upkeep.then(() => trimWorktrees(this.home, env, began)).catch(() => undefined);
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

async function closingOnError(journal: Journal, work: (journal: Journal) => Promise<void>): Promise<Journal> {
  try {
    await work(journal);
    return journal;
  } catch (error) {
    journal.close();
    throw error;
  }
}
