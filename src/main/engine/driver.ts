import { once } from 'node:events';
import { join } from 'node:path';
import { messageOf, Problem } from '../../core/problem';
import { refusalOf } from '../../core/run/commands';
import type { Command, Fact, HaltStatus, RunEvent, Step } from '../../core/run/events';
import { mayLeadToLanding } from '../../core/run/landing';
import { effectOf } from '../../core/run/pulls/judging';
import { isPullCommand } from '../../core/run/pulls/model';
import { isCalledOff } from '../../core/run/stack/line';
import { isActive, type RunState, taskOf } from '../../core/run/state';
import { resolvedAs, writesViews } from '../../core/run/work';
import type { Environment } from '../system/environment';
import { causeOf } from '../system/files';
import { nestedEnvFiles } from '../system/known-secrets';
import { startReaper } from '../system/reaper';
import type { Runner } from '../system/runner';
import { inSandbox } from '../system/sandbox/runner';
import { Sandbox } from '../system/sandbox/sandbox';
import { endTree, treeVariable } from '../system/tree';
import { poolFolder, type RunContext } from '../workspace/places';
import { tidyBranches } from '../workspace/run-branch';
import { Surveyor } from '../workspace/survey';
import type { Echo, Served, StepContext, TaskSource, Workers } from './context';
import { FlowBackup } from './flow-backup';
import type { Journal } from './journal';
import { maskOutcome } from './masking';
import type { Person } from './person';
import { hostsOf } from './sandbox/confinement';
import { perform } from './steps';
import { taskSourcesOf } from './task-sources';
import { Together } from './together';
import { FileViews } from './views/file-views';
import { ViewWriter } from './views/view-writer';

/** How often task files are looked at, and the clock, which runs on while the computer sleeps. */
const POLL_MS = 250;

export type Listener = (event: RunEvent, before: RunState | undefined, after: RunState) => void;

export interface DriverOptions {
  journal: Journal;
  /** The data folder. */
  home: string;
  runFolder: string;
  env: Environment;
  runner: Runner;
  /** Its runner starts only stand-ins, which need no sandbox. */
  isRehearsal?: boolean;
  restPort: StepContext['restPort'];
  /** Besides the run's own files. */
  sources?: TaskSource[];
  person?: Person;
  echo?: Echo;
  listener?: Listener;
  workers?: (run: Served) => Workers;
}

/** The mark of every process that a run has started. */
export function runMark(run: string): string {
  return `${treeVariable(run)}=`;
}

/** Records what `decide` says, acts on it, records the outcome, and asks again. It holds no policy of its own. */
export class Driver {
  /** Ends one task's step, by the task's key. */
  private readonly steps = new Map<string, AbortController>();
  private readonly pending = new Set<Promise<void>>();
  private readonly sources: TaskSource[];
  private readonly backup: FlowBackup;
  private readonly files: FileViews;
  private readonly views = new ViewWriter(() => this.writeViews());
  private readonly surveyor = new Surveyor(() => this.context());
  private readonly envFiles: string[];
  private readonly together: Together;
  private readonly workers?: Workers;
  private sandbox?: Sandbox;
  private settledOn?: RunState;
  private wake: () => void = () => undefined;
  /** Set when the driver has to let go without a word in the journal, which leaves the run interrupted. */
  private abandoned?: { error?: unknown };

  constructor(private readonly options: DriverOptions) {
    const { state } = this;
    this.together = new Together(options.home, options.env, options.runFolder);
    this.sources = [...taskSourcesOf(state), ...(options.sources ?? [])];
    this.envFiles = nestedEnvFiles(state.spec.project);
    this.backup = new FlowBackup(state.spec, options.runFolder);
    this.files = new FileViews(options.runFolder, options.env);
    this.workers = options.workers?.({
      context: () => this.context(),
      record: (fact) => this.abandoned || this.record(fact),
    });
  }

  get state(): RunState {
    return this.options.journal.state;
  }

  /** False if the run has halted, so that the command has to resume it. */
  send(command: Command): boolean {
    if (!isActive(this.state.status) || this.abandoned) return false;
    const refusal = refusalOf(this.state, command);
    if (refusal) throw new Problem(refusal, 'conflict');
    if (isPullCommand(command) && effectOf(this.state, command) === 'none') return true;
    this.record(command);
    if (isPullCommand(command)) this.options.journal.sync();
    this.sandbox?.allow(hostsOf(this.state.permits));
    if (command.type === 'taken-over') this.steps.get(command.item)?.abort();
    this.wake();
    return true;
  }

  abandon(error?: unknown): void {
    this.abandoned ??= { error };
    this.workers?.abandon();
    this.endSteps();
    this.wake();
  }

  /** Resolves when the run has halted and none of its processes is left. */
  async run(): Promise<RunState> {
    const mark = runMark(this.state.spec.id);
    const dismissReaper = startReaper(mark);
    // A kill may have left the views behind the journal. Once the run has ended, only the marks say what is done.
    this.views.changed();
    try {
      this.sandbox = this.openSandbox();
      while (isActive(this.state.status) && !this.abandoned) await this.advance();
    } catch (error) {
      this.abandon(error);
    }
    while (this.pending.size) await Promise.all(this.pending);
    this.together.leave();
    await this.views.flush();
    await Promise.all([this.sandbox?.close(), this.workers?.close()]);
    await endTree(mark).finally(dismissReaper);
    if (this.abandoned?.error) throw this.abandoned.error;
    return this.state;
  }

  private openSandbox(): Sandbox | undefined {
    const { env, runFolder, isRehearsal } = this.options;
    if (this.state.settings.sandbox !== 'on' || isRehearsal) return undefined;
    return new Sandbox({ ...env, [treeVariable(this.state.spec.id)]: 'sandbox' }, [
      poolFolder(join(runFolder, '..', '..')),
    ]);
  }

  private async advance(): Promise<void> {
    const stray = this.workers?.stray(this.state);
    if (stray) {
      this.record(stray);
      return this.act(stray.item, stray.step);
    }
    if (this.state.status === 'stopping') this.endSteps();
    this.readSources();
    if (this.state.status === 'running' && this.sources.some((source) => source.isSettling)) return this.sleep(POLL_MS);
    const decision = this.together.decide(this.state, Date.now());
    if (decision.kind === 'halt') return this.halt(decision.status);
    if (decision.kind === 'wait') return this.sleep(Math.min(POLL_MS, (decision.until ?? Infinity) - Date.now()));
    this.record(decision.fact);
    // What the loop has left in the folder is there for the loops after it.
    if (decision.fact.type === 'loop-completed') this.surveyor.forget();
    if (decision.fact.type === 'step-started') this.act(decision.fact.item, decision.fact.step);
  }

  private act(key: string, step: Step): void {
    this.options.journal.sync();
    const ending = new AbortController();
    this.steps.set(key, ending);
    const context = {
      ...this.context(),
      task: taskOf(this.state, key),
      survey: () => this.surveyor.survey(),
      envFiles: this.envFiles,
      runner: this.sandbox ? inSandbox(this.sandbox, this.options.runner) : this.options.runner,
      sandbox: this.sandbox,
      restPort: this.options.restPort,
      person: this.options.person,
      echo: this.options.echo,
      workers: this.workers,
      record: (fact: Fact) => this.abandoned || this.record(fact),
      nextJob: () => this.state.jobs.length + 1,
      latest: () => this.state,
      signal: ending.signal,
      inBackground: (work: Promise<void>) => this.track(work),
    };
    this.track(
      perform(context, step).then(async (outcome) => {
        if (mayLeadToLanding(context.task, outcome)) await this.lookBeforeLanding(key, ending.signal);
        ending.abort();
        this.steps.delete(key);
        if (this.abandoned) return;
        // While the task still counts as running, so that a box that its own agent ticked is not taken for the person's.
        this.readSources();
        this.record({ ...maskOutcome(context, outcome), item: key });
        // Ignored files that it has put in the folder are there for the tasks after it.
        if (outcome.type === 'landed' && resolvedAs(context.task, 'copy').length) this.surveyor.forget();
        this.wake();
      }),
    );
  }

  private async lookBeforeLanding(key: string, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const looks = this.sources.map((source) => source.beforeLanding?.(this.state, taskOf(this.state, key)));
    await Promise.race([Promise.all(looks), once(signal, 'abort')]);
  }

  private endSteps(): void {
    for (const ending of this.steps.values()) ending.abort();
  }

  private async halt(status: HaltStatus): Promise<void> {
    if (this.workers && this.settledOn !== this.state) {
      await this.workers.settle();
      // The person may have spoken meanwhile, so the run decides again.
      this.settledOn = this.state;
      return;
    }
    // Now, so that the record of it does not make the run decide again.
    this.writeMarks();
    const decidedOn = this.state;
    const isOver = status !== 'paused' && status !== 'waiting';
    const [trouble] = await Promise.all([isOver && tidyBranches(this.context()).catch(messageOf), this.views.flush()]);
    // The run's branch may be gone now, and is made again if the run goes on after all.
    this.surveyor.forget();
    if (this.state !== decidedOn || this.abandoned) return;
    if (trouble) this.record({ type: 'warned', message: `A branch of this run was left in place: ${trouble}` });
    this.record({ type: 'run-halted', status });
    this.options.journal.sync();
  }

  private record(fact: Fact): void {
    const before = this.state;
    const event = this.options.journal.append(fact);
    this.together.notice(event, before, this.state);
    this.options.listener?.(event, before, this.state);
    for (const [key, ending] of this.steps) if (isCalledOff(taskOf(this.state, key))) ending.abort();
    this.views.changed();
  }

  private readSources(): void {
    if (!this.state.isTending) this.backup.sync();
    for (const source of this.sources) for (const fact of source.poll(this.state)) this.record(fact);
  }

  private async writeViews(): Promise<void> {
    // They may be a newer run's by now.
    if (this.state.isTending) return;
    this.writeMarks();
    try {
      await this.files.write(this.state);
    } catch (error) {
      this.warnOfView(error);
    }
  }

  private writeMarks(): void {
    if (!writesViews(this.state) || !this.state.spec.flow.views.includes('task-marks')) return;
    try {
      const items = this.sources.flatMap((source) => source.writeMarks?.(this.state) ?? []);
      if (items.length && isActive(this.state.status) && !this.abandoned) this.record({ type: 'items-ticked', items });
    } catch (error) {
      this.warnOfView(error);
    }
  }

  private warnOfView(error: unknown): void {
    const message = `A progress file could not be written: ${causeOf(error)}`;
    try {
      if (!this.abandoned && !this.state.warnings.includes(message)) this.record({ type: 'warned', message });
    } catch (fatal) {
      this.abandon(fatal);
    }
  }

  private context(): RunContext {
    return { state: this.state, runFolder: this.options.runFolder, env: this.options.env };
  }

  private track(work: Promise<void>): void {
    const tracked = work.catch((error: unknown) => this.abandon(error)).finally(() => this.pending.delete(tracked));
    this.pending.add(tracked);
  }

  private sleep(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.wake = (): void => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
