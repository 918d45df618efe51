// Does one step of one schedule. The caller holds the schedule's lock, and every step is safe to repeat after a crash.

import { Problem } from '../../core/problem';
import {
  holdOf,
  type LastRun,
  MOST_TRIES,
  nextStep,
  rivalHoldOf,
  type Step,
  withEntry,
  withRevival,
  withTaken,
  withTimeHandled,
} from '../../core/schedule/policy';
import type { Entry, Progress, Schedule } from '../../core/schedule/schedule';
import { locateProject } from '../projects/project';
import type { Engine } from '../runs/engine';
import type { RunStore } from '../runs/store';
import { attempt } from '../system/attempt';
import { causeOf } from '../system/files';
import { tokenOf } from '../system/lock';
import { holdForReturn } from './elsewhere';
import { lastRunOf } from './last-run';
import { idForSchedule, openTaskIds } from './open-tasks';
import { continuedBy, startRequest } from './requests';
import type { ScheduleStore } from './store';

/** Hears of each new line of a schedule's history. */
export type EntryListener = (schedule: Schedule, entry: Entry) => void;

/** Nothing is wrong, but this is no time for a run. */
class Hold extends Problem {
  constructor(reason: string) {
    super(reason, 'conflict');
  }
}

export class Firing {
  private readonly schedule: Schedule;
  private readonly runs: RunStore;
  private progress: Progress;

  constructor(
    private readonly engine: Engine,
    private readonly store: ScheduleStore,
    id: string,
    private readonly listener?: EntryListener,
  ) {
    this.schedule = store.read(id);
    this.progress = store.progress(id);
    this.runs = engine.runs(this.schedule.project);
  }

  /** It only reads, so it needs no lock. */
  get step(): Step | undefined {
    return nextStep(this.schedule, this.progress, this.last, Date.now());
  }

  async advance(): Promise<void> {
    switch (this.step) {
      case 'recover':
        return this.recover();
      case 'revive':
        return this.revive();
      case 'give-up':
        return this.giveUp();
      case 'look':
        return this.look();
      case 'fire':
        // It reaches the disk together with what becomes of the time.
        this.progress = withTimeHandled(this.progress, this.schedule, Date.now());
        return this.noting(() => this.start());
    }
  }

  /** For the person, who is told of a refusal directly. */
  runNow(): Promise<string> {
    if (this.progress.starting) this.adopt();
    return this.start();
  }

  /** A run that a quit interrupts is in no crash loop. */
  forgive(): void {
    const { run, revival } = this.progress;
    if (run && revival && this.engine.going(run)) this.save({ ...this.progress, revival: undefined });
  }

  private get last(): LastRun | undefined {
    return lastRunOf(this.runs, this.progress.run);
  }

  private async start(tries = 1, open?: string[]): Promise<string> {
    const { project, trigger, request } = this.schedule;
    locateProject(project);
    const continues = continuedBy(this.runs, request)?.id;
    const rival = continues === this.progress.run ? undefined : lastRunOf(this.runs, continues);
    const hold =
      holdOf(trigger, this.last) ??
      holdForReturn(this.engine, this.schedule, this.progress.run) ??
      (rival && rivalHoldOf(rival));
    if (hold) throw new Hold(hold);
    const tasks = open ?? (await this.openTasks());
    if (request.kind === 'tasks' && !tasks.length && !continues) throw new Hold('No task is open.');

    this.save({ ...this.progress, starting: { at: Date.now(), tries, tasks, continues } });
    const { id } = await startRequest(this.engine, this.schedule, continues).catch((error: unknown) => {
      this.save({ ...this.progress, starting: undefined });
      throw error;
    });
    this.began(id);
    return id;
  }

  private began(run: string): void {
    const { tasks = [], at = Date.now() } = this.progress.starting ?? {};
    this.progress = { ...withTaken(this.progress, tasks), run, starting: undefined, revival: undefined };
    this.note({ at, outcome: 'started', run });
  }

  /** Settles a start that a crash has cut short. False if no run came of it. */
  private adopt(): boolean {
    const { at = 0, continues } = this.progress.starting ?? {};
    const run = this.runs.list().runs.find(({ id, startedAt }) => {
      const state = startedAt >= at || id === continues ? this.runs.load(id) : undefined;
      return state?.settings.schedule === this.schedule.id && state.updatedAt >= at;
    });
    if (run) this.began(run.id);
    else this.progress = { ...this.progress, starting: undefined };
    return run !== undefined;
  }

  private async recover(): Promise<void> {
    const tries = this.progress.starting?.tries ?? 0;
    if (this.adopt()) return;
    await this.noting(() => {
      if (this.schedule.isPaused) throw new Hold('The schedule was paused.');
      if (tries >= MOST_TRIES) throw new Problem(`Ralph Studio was ended ${tries} times while it started the run.`);
      return this.start(tries + 1);
    });
  }

  private async revive(): Promise<void> {
    const [{ run }, { last }] = [this.progress, this];
    if (!run || !last) return;
    // Counted first, since resuming may be what ends this process.
    this.save(withRevival(this.progress, last, Date.now()));
    await this.noting(() => this.engine.resume(locateProject(this.schedule.project), run));
  }

  private giveUp(): void {
    const { revival } = this.progress;
    this.progress = { ...this.progress, revival: revival && { ...revival, isGivenUp: true } };
    const reason = `Its last run was resumed ${MOST_TRIES} times and got no further. Open it, and resume or stop it.`;
    this.note({ at: Date.now(), outcome: 'failed', reason });
  }

  private async look(): Promise<void> {
    const { run } = this.progress;
    this.progress = { ...this.progress, lookedAt: Date.now(), trouble: undefined };
    let open: string[];
    try {
      open = await this.openTasks();
    } catch (error) {
      return this.save({ ...this.progress, trouble: causeOf(error) });
    }
    const hasNew = (): boolean => {
      const taken = new Set(this.progress.taken);
      return open.some((task) => !taken.has(task));
    };
    // A run also takes on the tasks that come while it is going.
    const state = run && hasNew() ? attempt(() => this.runs.load(run)) : undefined;
    const own = state?.tasks.map((task) => this.digestOf(idForSchedule(task), state.spec.flow.loops[0]?.taskFile));
    this.save(withTaken(this.progress, own ?? []));
    if (hasNew()) await this.noting(() => this.start(1, open));
  }

  private async openTasks(): Promise<string[]> {
    const { project, request } = this.schedule;
    if (request.kind !== 'tasks') return [];
    const ids = await openTaskIds(this.engine, { ...request, project: locateProject(project) });
    return ids.map((id) => this.digestOf(id, request.file));
  }

  /** With its source, which the person may change for another that has the same ids. */
  private digestOf(task: string, source: string | undefined): string {
    return tokenOf(`${source}\0${task}`);
  }

  private async noting(work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.note({
        at: Date.now(),
        outcome: error instanceof Hold ? 'passed-over' : 'failed',
        reason: causeOf(error).slice(0, 2000),
      });
    }
  }

  private note(entry: Omit<Entry, 'times'>): void {
    this.save(withEntry(this.progress, entry));
    const [latest] = this.progress.history;
    if (latest?.times === 1) this.listener?.(this.schedule, latest);
  }

  private save(progress: Progress): void {
    this.store.writeProgress(this.schedule.id, progress);
    this.progress = progress;
  }
}
