import { setTimeout as sleep } from 'node:timers/promises';

const MIN_PAUSE_MS = 150;
/** Views cost time in proportion to the run's size, so the pause grows with them and their share stays flat. */
const PAUSE_PER_COST = 10;
/** Changes come in bursts, while agents wait for the engine. A write lets so many short waits pass for one to end. */
const LULL_MS = 80;
const LULL_TRIES = 8;

/** Repeats `write` while there are changes, one at a time and never so often that it slows the run. */
export class ViewWriter {
  private hurry = new AbortController();
  private isStale = false;
  private working?: Promise<void>;

  constructor(private readonly write: () => Promise<void>) {}

  changed(): void {
    this.isStale = true;
    this.working ??= this.work();
  }

  /** Resolves once the last change has been written, with no pause before it. */
  async flush(): Promise<void> {
    this.hurry.abort();
    await this.working;
    this.hurry = new AbortController();
  }

  private async work(): Promise<void> {
    let pauseMs = MIN_PAUSE_MS;
    while (this.isStale) {
      await this.pause(pauseMs - LULL_MS);
      for (let tries = 0; tries < LULL_TRIES && this.isStale; tries += 1) {
        this.isStale = false;
        await this.pause(LULL_MS);
      }
      this.isStale = false;
      const began = performance.now();
      await this.write();
      pauseMs = Math.max(MIN_PAUSE_MS, (performance.now() - began) * PAUSE_PER_COST);
    }
    this.working = undefined;
  }

  private pause(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.hurry.signal }).catch(() => undefined);
  }
}
