const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A job's limits on silence and on its whole time. Neither runs while the person is awaited. */
export class TimeLimits {
  private leftMs: number;
  private running?: { since: number; idle: NodeJS.Timeout; total: NodeJS.Timeout };

  constructor(
    private readonly idleMs: number,
    totalMs: number,
    private readonly expire: (limit: 'idle' | 'total') => void,
  ) {
    this.leftMs = Math.min(totalMs, LONGEST_TIMER_MS);
    this.resume();
  }

  sawActivity(): void {
    this.running?.idle.refresh();
  }

  pause(): void {
    if (!this.running) return;
    clearTimeout(this.running.idle);
    clearTimeout(this.running.total);
    this.leftMs = Math.max(1, this.leftMs - (performance.now() - this.running.since));
    this.running = undefined;
  }

  resume(): void {
    this.running ??= {
      since: performance.now(),
      idle: setTimeout(this.expire, this.idleMs, 'idle'),
      total: setTimeout(this.expire, this.leftMs, 'total'),
    };
  }
}
