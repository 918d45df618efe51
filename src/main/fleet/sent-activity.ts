// One step as an activity: started, followed by its heartbeats, cancelled, and ended.
import { setTimeout as sleep } from 'node:timers/promises';
import type { ActivityExecutionDescription, ActivityHandle, ActivityOptions } from '@temporalio/client';
import { ACTIVITY } from '../../core/fleet/names';
import { messageOf, Problem } from '../../core/problem';
import { Garbled, type Receiver } from './receiver';
import { type Temporal, wordsOf } from './temporal';

/** With the pace of the heartbeats, this is how far a terminal is behind. */
const LOOK_MS = 700;
const CANCEL_MS = 3000;

export class SentActivity {
  private readonly handle: ActivityHandle;

  constructor(
    private readonly temporal: Temporal,
    id: string,
    private readonly receiver: Receiver,
    /** Aborted when the step is not waited for any longer. */
    private readonly over: AbortSignal,
  ) {
    this.handle = temporal.client.activity.getHandle(id);
  }

  /** Safe to repeat. */
  async start(options: Omit<ActivityOptions, 'id'>): Promise<void> {
    const { client, sdk } = this.temporal;
    const policies = { idConflictPolicy: 'USE_EXISTING', idReusePolicy: 'REJECT_DUPLICATE' } as const;
    const whole = { ...options, ...policies, id: this.handle.activityId };
    try {
      await this.temporal.askBriefly(() => client.activity.start(ACTIVITY, whole), this.over);
    } catch (error) {
      if (error instanceof sdk.ActivityExecutionAlreadyStartedError) return;
      throw new Problem(`The Temporal server at ${this.temporal.address} refused the work: ${wordsOf(error)}`);
    }
  }

  /** Without `patience`, it is tried only for a moment. */
  async cancel(patience = AbortSignal.timeout(CANCEL_MS)): Promise<void> {
    // It may have ended by itself.
    await this.temporal.askBriefly(() => this.handle.cancel('The run has stopped it'), patience).catch(() => undefined);
  }

  /** Gives the receiver all that the workers tell, up to the end. Returns a failure that Temporal will not retry. */
  async follow(seen: (description: ActivityExecutionDescription) => Promise<void>): Promise<Problem | undefined> {
    const { sdk } = this.temporal;
    const closed = new AbortController();
    const signal = AbortSignal.any([closed.signal, this.over]);
    const watching = this.watch(seen, signal);
    const ending = this.temporal.ask(() => this.handle.result(), signal);
    try {
      const result = await Promise.race([ending, watching.then(() => ending)]).finally(() => {
        closed.abort();
        return watching;
      });
      await this.receiver.read(result);
      return undefined;
    } catch (error) {
      // The server has lost it, or never got it.
      if (error instanceof sdk.ActivityNotFoundError) return undefined;
      if (!(error instanceof sdk.ActivityExecutionFailedError)) throw error;
      await this.look(this.over);
      return error.cause instanceof sdk.CancelledFailure
        ? undefined
        : new Problem(`The workers could not do this: ${messageOf(error.cause ?? error)}`);
    }
  }

  private async watch(
    seen: (description: ActivityExecutionDescription) => Promise<void>,
    signal: AbortSignal,
  ): Promise<void> {
    while (!signal.aborted) {
      try {
        await sleep(LOOK_MS, undefined, { signal });
        await seen(await this.look(signal));
      } catch (error) {
        // Whatever else was missed is in the next heartbeat too, and in the result.
        if (error instanceof Garbled) throw error;
      }
    }
  }

  private async look(signal: AbortSignal): Promise<ActivityExecutionDescription> {
    const wanted = { includeHeartbeatDetails: true, includeLastFailure: true };
    const description = await this.temporal.askBriefly(() => this.handle.describe(wanted), signal);
    const details = await description.getHeartbeatDetails();
    if (details) await this.receiver.read(details);
    return description;
  }
}
