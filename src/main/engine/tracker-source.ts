import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { writeFileSync as writeAtomically } from 'atomically';
import type { Loop } from '../../core/flow/flow';
import { isComplete, progressIn, readTracker } from '../../core/formats/tracker';
import {
  boxLabel,
  type DataItem,
  dataItemsOf,
  reopenedTracker,
  undeliveredIn,
  unlistedIn,
} from '../../core/formats/tracker-rounds';
import { LIMITS } from '../../core/limits';
import { orProblem } from '../../core/problem';
import type { Fact, TrackerState } from '../../core/run/events';
import type { RunState } from '../../core/run/state';
import { causeOf, inside, readText, stampOf } from '../system/files';

export function trackerText(project: string, { tracker = '' }: Loop): string {
  return textOf(project, tracker);
}

function textOf(project: string, path: string): string {
  return existsSync(join(project, path)) ? readText(inside(project, path), LIMITS.taskFileBytes, path) : '';
}

/** Tells the run what a classic loop's agents have written in their tracker, and opens that again for each new round. */
export class TrackerSource {
  private readonly project: string;
  private readonly loop: Loop;
  private stamp?: string;

  constructor(project: string, loop: Loop) {
    this.project = project;
    this.loop = loop;
  }

  poll(state: RunState): Fact[] {
    const { key, tracker: path = '', classic } = this.loop;
    const known = state.trackers[key];
    // No agent starts between a round's start and the next reading, so after a crash this is safe to repeat.
    const roundFor = state.items.find((item) => item.loop === key && item.status !== 'done')?.roundFor;
    const warnings = roundFor && known?.round !== state.round ? this.warning(state, () => this.reopen(roundFor)) : [];

    const files = [path, ...(classic?.dataFiles ?? []), ...(classic?.deliverables ?? [])];
    const stamp = [state.round, ...files.map((file) => stampOf(join(this.project, file)))].join();
    if (stamp === this.stamp) return warnings;
    this.stamp = stamp;
    const readings = this.warning(state, () => {
      const tracker = this.read(state.round);
      return isDeepStrictEqual(tracker, known) ? [] : [{ type: 'tracker-read', loop: key, tracker }];
    });
    return [...warnings, ...readings];
  }

  private read(round: number): TrackerState {
    const { completion = '', dataFiles, deliverables } = this.loop.classic ?? {};
    const read = readTracker(trackerText(this.project, this.loop));
    const open = read.boxes.filter((box) => !box.ticked);
    return {
      complete: isComplete(read, completion),
      digest: createHash('sha256').update(JSON.stringify(read.boxes)).digest('hex').slice(0, 16),
      open: open.length,
      holders: [...new Set(open.flatMap((box) => /\{.*\b(agent-\d+)\b/.exec(box.text)?.[1] ?? []))],
      progress: progressIn(read),
      openBoxes: open.map(({ text }) => boxLabel(text)),
      unlisted: unlistedIn(read, this.itemsIn(dataFiles)).map(({ id }) => id),
      undelivered: undeliveredIn(read, this.itemsIn(deliverables)).map(({ id }) => id),
      round,
    };
  }

  private reopen(work: string[]): Fact[] {
    const { completion = '', stageNames = [], dataFiles } = this.loop.classic ?? {};
    const text = trackerText(this.project, this.loop);
    const added = unlistedIn(readTracker(text), this.itemsIn(dataFiles)).filter(({ id }) => work.includes(id));
    const reopened = reopenedTracker(text, completion, stageNames[0] ?? 'idle', added);
    if (reopened !== text) writeAtomically(inside(this.project, this.loop.tracker ?? ''), reopened);
    return [];
  }

  /** A data file may be anything, such as a picture. One that is no text has no items. */
  private itemsIn(files: string[] = []): DataItem[] {
    return files.flatMap((file) => orProblem(() => ({ items: dataItemsOf(textOf(this.project, file)) })).items ?? []);
  }

  private warning({ warnings }: RunState, act: () => Fact[]): Fact[] {
    try {
      return act();
    } catch (error) {
      return warnings.at(-1) === causeOf(error) ? [] : [{ type: 'warned', message: causeOf(error) }];
    }
  }
}
