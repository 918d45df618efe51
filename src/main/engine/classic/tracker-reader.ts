import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { writeFileSync as writeAtomically } from 'atomically';
import type { Loop } from '../../../core/flow/flow';
import type { TrackerSource } from '../../../core/flow/source';
import { isComplete, progressIn, readTracker } from '../../../core/formats/tracker';
import {
  boxLabel,
  type DataItem,
  dataItemsOf,
  reopenedTracker,
  undeliveredIn,
  unlistedIn,
} from '../../../core/formats/tracker-rounds';
import { LIMITS } from '../../../core/limits';
import { orProblem } from '../../../core/problem';
import { agentsOf } from '../../../core/run/classic/agents';
import type { Fact, TrackerState } from '../../../core/run/events';
import type { RunState } from '../../../core/run/state';
import { causeOf, inside, readText, stampOf } from '../../system/files';
import type { TaskSource } from '../context';

export function trackerText(project: string, { tracker = '' }: Loop): string {
  return textOf(project, tracker);
}

function textOf(project: string, path: string): string {
  return existsSync(join(project, path)) ? readText(inside(project, path), LIMITS.taskFileBytes, path) : '';
}

/** Tells the run what a classic loop's agents have written in their tracker, and opens that again for each new round. */
export class TrackerReader implements TaskSource {
  private stamp?: string;

  constructor(
    private readonly project: string,
    private readonly loop: string,
    private readonly source: TrackerSource,
  ) {}

  poll(state: RunState): Fact[] {
    const { file, dataFiles = [], deliverables = [] } = this.source;
    const known = state.trackers[this.loop];
    // No agent starts between a round's start and the next reading, so after a crash this is safe to repeat.
    const roundWork = agentsOf(state, this.loop).find((task) => task.status !== 'done')?.roundWork;
    const warnings = roundWork && known?.round !== state.round ? this.warning(state, () => this.reopen(roundWork)) : [];

    const files = [file, ...dataFiles, ...deliverables];
    const stamp = [state.round, ...files.map((path) => stampOf(join(this.project, path)))].join();
    if (stamp === this.stamp) return warnings;
    this.stamp = stamp;
    const readings = this.warning(state, () => {
      const tracker = this.read(state.round);
      return isDeepStrictEqual(tracker, known) ? [] : [{ type: 'tracker-read', loop: this.loop, tracker }];
    });
    return [...warnings, ...readings];
  }

  private read(round: number): TrackerState {
    const { file, completion, dataFiles, deliverables } = this.source;
    const read = readTracker(textOf(this.project, file));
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
    const { file, completion, stageNames, dataFiles } = this.source;
    const text = textOf(this.project, file);
    const added = unlistedIn(readTracker(text), this.itemsIn(dataFiles)).filter(({ id }) => work.includes(id));
    const reopened = reopenedTracker(text, completion, stageNames[0] ?? 'idle', added);
    if (reopened !== text) writeAtomically(inside(this.project, file), reopened);
    return [];
  }

  /** A data file may be anything, such as a picture. One that is no text has no tasks. */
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
