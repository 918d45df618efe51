// One attempt at an activity: keeps Temporal told while the step is done, and hands in what came of it.
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '@temporalio/activity';
import { belowOf, billOf, NOTES_QUEUE } from '../../../core/fleet/names';
import { type News, type TapeEnd, tapeSchema } from '../../../core/fleet/tape';
import { messageOf, Problem } from '../../../core/problem';
import { blockedBy } from '../../engine/steps';
import { type Depot, RemoteAway } from '../depot';
import type { Envelope, Order } from '../order';
import type { Temporal } from '../temporal';
import { carryOut, type Ending } from './carry-out';
import { orderIn, passedSchema } from './own-state';
import type { Premises, Sites, Visit } from './site';
import { TapeWriter } from './tape-writer';

const TICK_MS = 200;
/** Also with nothing to tell, because a cancellation comes as the answer to a heartbeat. */
const QUIET_MS = 1500;
const SPILL_PAUSE_MS = 500;
/** A step that ends its worker each time must not end them all. */
const MOST_ATTEMPTS = 10;

export interface Staff {
  premises: Premises;
  sites: Sites;
  temporal: Temporal;
  /** Aborted when a worker that was told to stop can wait for the server no longer. */
  closing: AbortSignal;
  say(line: string): void;
}

/** Temporal has given the step to another attempt, or closed it. */
class Superseded extends Error {}

export class Delivery {
  private readonly tape: TapeWriter;
  private readonly folders: string[] = [];
  private depot?: Depot;
  private spilling?: Promise<void>;
  private told = { revision: -1, at: 0 };
  private title = 'A step';

  constructor(
    private readonly staff: Staff,
    private readonly activity: Context,
    private readonly envelope: Envelope,
  ) {
    const { attempt, heartbeatDetails } = activity.info;
    this.tape = new TapeWriter(attempt, tapeSchema.safeParse(heartbeatDetails).data);
  }

  /** Gives the activity's result, or undefined if the step is for another attempt to finish. */
  async run(): Promise<TapeEnd | undefined> {
    const { staff, tape } = this;
    if (tape.inherited.attempts.length >= MOST_ATTEMPTS)
      throw new Problem(`It was begun ${MOST_ATTEMPTS} times, and no worker came to the end of it.`);
    tape.add({ type: 'taken', worker: staff.premises.name, isUnconfined: !staff.premises.isSandboxed });
    const ticking = setInterval(() => this.tick(), TICK_MS);
    try {
      const { outcome } = await this.work();
      const isHandedOver = outcome.type === 'step-interrupted' && !this.activity.cancellationDetails?.cancelRequested;
      staff.say(`${this.title}: ${isHandedOver ? 'handed over' : wordsOf(outcome)}`);
      // Cost has to be known to the server before the result, whose refusal this worker would never hear of.
      if (isHandedOver || tape.usage) await this.confirm();
      return isHandedOver ? undefined : tape.end();
    } catch (error) {
      if (!(error instanceof Superseded)) throw error;
      staff.say(`${this.title}: no longer this worker's`);
      await this.leaveBill();
      return undefined;
    } finally {
      clearInterval(ticking);
      await Promise.allSettled(this.folders.map((folder) => rm(folder, { recursive: true, force: true })));
    }
  }

  private async work(): Promise<Ending> {
    const { staff, envelope, tape, folders } = this;
    const { premises } = staff;
    const blocked = (error: unknown): Ending => {
      if (error instanceof Superseded) throw error;
      const outcome = blockedBy(error);
      return { type: 'ended', outcome: { ...outcome, message: `On the worker ${premises.name}: ${outcome.message}` } };
    };
    const finish = async (ending: Ending): Promise<Ending> => {
      tape.add(ending as News);
      await this.spilling;
      for (tape.pump(); !tape.isWhole; tape.pump()) await this.patiently(() => this.spillNow());
      return ending;
    };
    let isOpen = false;
    return staff.sites
      .during(envelope, async (visit) => {
        isOpen = true;
        const { depot } = visit;
        this.depot = depot;
        const doing = async (): Promise<Ending> => {
          const order = orderIn(Array.isArray(envelope.order) ? await depot.unpack(envelope.order) : envelope.order);
          const { title } = order.state.tasks.find(({ key }) => key === order.key) ?? {};
          this.title = `${order.step.kind === 'turn' ? 'Try' : 'Checks'} of "${title?.slice(0, 200)}" in ${envelope.run}`;
          staff.say(`${this.title}: begun`);
          const ending = await carryOut({
            order,
            visit,
            premises,
            tape,
            folders,
            signal: this.activity.cancellationSignal,
            passedBelow: (patienceMs) => this.passedBelow(patienceMs),
          });
          if (!ending.files) return ending;
          await this.sendWork(visit, ending.files);
          return ending;
        };
        return finish(await doing().catch(blocked));
      })
      .catch((error: unknown) => (isOpen ? Promise.reject(error) : finish(blocked(error))));
  }

  private async sendWork(visit: Visit, files: string): Promise<void> {
    await this.confirm();
    await this.patiently(() => visit.depot.send([files])).catch(async (error: unknown) => {
      throw new Problem(`${messageOf(error)}\nThe try's work is kept there, ${await visit.keep(files)}.`);
    });
    this.tape.hand(files);
  }

  /** Outwaits an outage of the remote. Temporal could only have the step done again, and paid for again. */
  private async patiently(move: () => Promise<void>): Promise<void> {
    const message = `The worker ${this.staff.premises.name} cannot reach the repository that the workers share. It sends its work when that is back.`;
    for (let isFirst = true; ; isFirst = false) {
      try {
        return await move();
      } catch (error) {
        if (!(error instanceof RemoteAway) || this.activity.cancellationSignal.aborted) throw error;
        if (isFirst) this.tape.interject({ type: 'warned', message, isPassing: true });
      }
    }
  }

  private tick(): void {
    const { tape } = this;
    try {
      tape.pump();
    } catch {
      // The same is read again at the end, where a failure counts.
    }
    if (tape.isLong && this.depot && !this.spilling) void this.spillNow().catch(() => undefined);
    if (tape.revision !== this.told.revision || Date.now() - this.told.at > QUIET_MS) this.beat();
  }

  private beat(): TapeEnd {
    const end = this.tape.end();
    this.told = { revision: this.tape.revision, at: Date.now() };
    this.activity.heartbeat(end);
    return end;
  }

  /** One at a time. Under a flood, each takes all that has come since the last. */
  private async spillNow(): Promise<void> {
    while (this.spilling) await this.spilling;
    const { depot, tape } = this;
    if (!tape.isLong) return;
    if (!depot) throw new Problem('The repository that the workers share could not be reached.');
    const moving = this.confirm().then(() => tape.spill((text) => depot.pack(text)));
    this.spilling = moving
      .catch(() => sleep(SPILL_PAUSE_MS))
      .finally(() => {
        this.spilling = undefined;
      });
    await moving;
  }

  /** A heartbeat that is waited for. It keeps an attempt that was given up on from leaving anything on the remote. */
  private async confirm(): Promise<void> {
    const { temporal, closing } = this.staff;
    const { taskToken } = this.activity.info;
    try {
      await temporal.askBriefly(() => temporal.client.activity.heartbeat(taskToken, this.beat()), closing);
    } catch (error) {
      if (error instanceof temporal.sdk.ActivityNotFoundError || closing.aborted) throw new Superseded();
      if (!(error instanceof temporal.sdk.ActivityCancelledError)) throw error;
    }
  }

  private async passedBelow(patienceMs: number): Promise<Order['passed']> {
    const { temporal } = this.staff;
    const { info, cancellationSignal } = this.activity;
    const note = temporal.client.activity.getHandle(belowOf(info.activityId));
    for (const until = Date.now() + patienceMs; !cancellationSignal.aborted; await sleep(TICK_MS)) {
      const found = await temporal.once(() => note.describe({ includeInput: true })).catch(() => undefined);
      if (found) return passedSchema.safeParse((await found.getInput())?.[0]).data ?? [];
      if (Date.now() > until) break;
    }
    return [];
  }

  private async leaveBill(): Promise<void> {
    const { temporal, closing } = this.staff;
    const { activityId, attempt } = this.activity.info;
    const { usage } = this.tape;
    if (!usage) return;
    const bill = { id: billOf(activityId, attempt), taskQueue: NOTES_QUEUE, args: [usage] };
    const starting = (): Promise<unknown> =>
      temporal.client.activity.start('note', { ...bill, scheduleToCloseTimeout: 1000 });
    await temporal.askBriefly(starting, closing).catch(() => undefined);
  }
}

function wordsOf(outcome: Ending['outcome']): string {
  if (outcome.type === 'step-blocked') return outcome.message;
  return outcome.type === 'step-interrupted' ? 'stopped' : 'ended';
}
