// One number of slots for all of a worker's queues.
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CustomSlotSupplier, SlotInfo } from '@temporalio/worker';
import type { Skill } from '../../../core/fleet/names';

/** A slot that comes free is offered to the checks first, because they hold up work that has been paid for. */
const HEAD_START_MS = 60;

/**
 * Temporal reserves a slot before it polls, and a poll of an empty queue lasts a minute. So a free slot is offered to every
 * queue at once, and `take` refuses the steps for which that has left no room.
 */
export class Slots {
  private readonly running = new Map<Skill, number>();
  private readonly changes = new EventEmitter().setMaxListeners(0);

  constructor(private readonly count: number) {}

  /** Gives what frees the slot, or undefined if there is none. */
  take(skill: Skill): (() => void) | undefined {
    if (this.runningBesides() >= this.count) return undefined;
    this.add(skill, 1);
    return () => this.add(skill, -1);
  }

  supplierFor<Info extends SlotInfo>(skill: Skill): CustomSlotSupplier<Info> {
    let reserved = 0;
    const hasRoom = (): boolean => reserved + this.runningBesides(skill) < this.count;
    return {
      type: 'custom',
      reserveSlot: async (_, signal) => {
        while (!hasRoom()) {
          await once(this.changes, 'change', { signal });
          if (skill !== 'checks') await sleep(HEAD_START_MS, undefined, { signal });
        }
        reserved += 1;
        return {};
      },
      tryReserveSlot: () => null,
      markSlotUsed: () => undefined,
      releaseSlot: () => {
        reserved -= 1;
        this.changes.emit('change');
      },
    };
  }

  private runningBesides(skill?: Skill): number {
    return [...this.running].reduce((sum, [each, count]) => sum + (each === skill ? 0 : count), 0);
  }

  private add(skill: Skill, change: number): void {
    this.running.set(skill, (this.running.get(skill) ?? 0) + change);
    this.changes.emit('change');
  }
}
