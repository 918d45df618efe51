// The checks that have passed on some worker, which spare the others a baseline.
import { setTimeout as sleep } from 'node:timers/promises';
import { belowOf, NOTES_QUEUE } from '../../core/fleet/names';
import { checksToCome } from '../../core/run/stack/line';
import type { StepContext } from '../engine/context';
import type { Temporal } from './temporal';

const KEPT_TREES = 200;
const POLL_MS = 30;
/** The end of a check and its result may come with different heartbeats. */
const LAG_MS = 1000;
const NOTE_LENGTH = 256 * 1024;

export interface Passed {
  stamp: string;
  result: string;
}

export class PassedChecks {
  /** By tree and stamp, the oldest first. */
  private readonly trees = new Map<string, Map<string, Passed>>();

  note(tree: string, passed: Passed): void {
    this.trees.set(tree, (this.trees.get(tree) ?? new Map()).set(passed.stamp, passed));
    for (const oldest of [...this.trees.keys()].slice(0, -KEPT_TREES)) this.trees.delete(oldest);
  }

  on(tree: string): Passed[] {
    return [...(this.trees.get(tree)?.values() ?? [])];
  }

  /** In the stack, `tree` is still being checked for the task below. Its results follow the step as a note. */
  async sendOn(context: StepContext, tree: string, temporal: Temporal, activity: string): Promise<void> {
    const { latest, task, signal } = context;
    const wanted = checksToCome(context.state, task.key).length;
    if (wanted === 0) return;
    for (let lag = 0; this.on(tree).length < wanted && lag < LAG_MS; ) {
      await sleep(POLL_MS, undefined, { signal });
      if (checksToCome(latest(), task.key).length === 0) lag += POLL_MS;
    }
    const fitting = this.on(tree).filter(({ result }) => result.length * this.on(tree).length < NOTE_LENGTH);
    const note = { id: belowOf(activity), taskQueue: NOTES_QUEUE, args: [fitting], scheduleToCloseTimeout: 1000 };
    await temporal.once(() => temporal.client.activity.start('note', note));
  }
}
