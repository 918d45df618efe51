import { setTimeout as sleep } from 'node:timers/promises';
import type { Engine } from '../runs/engine';
import { attempt } from '../system/attempt';
import { causeOf } from '../system/files';
import { RETRY_MS, takeLock } from '../system/lock';
import { type EntryListener, Firing } from './firing';
import { ScheduleStore } from './store';

/** No timer is set for a schedule's time: timers stand still in sleep, and other processes change schedules. */
const TICK_MS = 1000;

export interface SchedulerListeners {
  onEntry?: EntryListener;
  /** A schedule cannot be read or written. It is said once. */
  onProblem?: (message: string) => void;
}

/** Fires the schedules of all projects. Several processes may each have one: they take a lock for each step. */
export class Scheduler {
  private readonly timer = setInterval(() => this.tick(), TICK_MS).unref();
  /** Both by schedule. */
  private readonly steps = new Map<string, Promise<void>>();
  private readonly problems = new Map<string, string>();

  constructor(
    private readonly engine: Engine,
    private readonly listeners: SchedulerListeners,
  ) {}

  /** Call it before the engine closes. It starts nothing afterwards. */
  async close(): Promise<void> {
    clearInterval(this.timer);
    await Promise.all(this.steps.values());
    if (!this.engine.busy) return;
    await Promise.allSettled(this.all().map(([store, id]) => this.locked(store, id, (firing) => firing.forgive())));
  }

  private all(): [ScheduleStore, string][] {
    return (attempt(() => ScheduleStore.all(this.engine.home)) ?? []).flatMap((store) =>
      (attempt(() => store.ids()) ?? []).map((id): [ScheduleStore, string] => [store, id]),
    );
  }

  private tick(): void {
    for (const [store, id] of this.all()) {
      if (this.steps.has(id)) continue;
      const step = this.advance(store, id).catch((error: unknown) => {
        if (this.problems.get(id) !== causeOf(error)) this.listeners.onProblem?.(causeOf(error));
        this.problems.set(id, causeOf(error));
      });
      this.steps.set(
        id,
        step.finally(() => this.steps.delete(id)),
      );
    }
  }

  private async advance(store: ScheduleStore, id: string): Promise<void> {
    if (!new Firing(this.engine, store, id).step) return;
    // Two that come at the same moment both step back, so they must not keep coming together.
    await sleep(Math.random() * RETRY_MS);
    await this.locked(store, id, (firing) => firing.advance());
  }

  /** Reads the schedule anew, since another process may just have done the step. While one is at it, nothing is done. */
  private async locked(store: ScheduleStore, id: string, work: (firing: Firing) => unknown): Promise<void> {
    const release = takeLock(store.lockFolder, id, (others) => others.find(({ purpose }) => purpose === id));
    if (typeof release !== 'function') return;
    try {
      await work(new Firing(this.engine, store, id, this.listeners.onEntry));
    } finally {
      release();
    }
  }
}
