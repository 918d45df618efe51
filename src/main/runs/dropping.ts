// Takes tasks' work back. The journal has the whole plan before any branch moves, so a crash leaves it to be finished.

import { markedFileOf } from '../../core/flow/source';
import { messageOf, Problem } from '../../core/problem';
import type { Drop } from '../../core/run/events';
import { taskOf } from '../../core/run/state';
import { writesViews } from '../../core/run/work';
import type { Journal } from '../engine/journal';
import { markTasks } from '../engine/task-file';
import { betweenLandings } from '../engine/together/landing-queue';
import { dropChecks } from '../projects/proposed-checks';
import { carryOut, planDrop, tidyAfterDrop } from '../workspace/drop';
import type { RunContext } from '../workspace/places';

/** Where a run is kept. `home` is the data folder. */
export type RunPlace = Omit<RunContext, 'state'> & { home: string };

export function dropTasks(place: RunPlace, journal: Journal, items: string[]): Promise<void> {
  return betweenLandings(place.home, journal.state, async () => {
    const drop = await planDrop({ ...place, state: journal.state }, items);
    journal.append({ type: 'drop-begun', drop });
    journal.sync();
    await finish(place, journal, drop);
  });
}

/** Sees through a drop that a crash cut short, or gives it up if it no longer fits. */
export async function settleDrop(place: RunPlace, journal: Journal): Promise<void> {
  const { dropping } = journal.state;
  if (!dropping) return;
  await betweenLandings(place.home, journal.state, () => finish(place, journal, dropping)).catch((error: unknown) => {
    if (journal.state.dropping || !(error instanceof Problem)) throw error;
    journal.append({ type: 'warned', message: messageOf(error) });
  });
}

async function finish(place: RunPlace, journal: Journal, drop: Drop): Promise<void> {
  const before = { ...place, state: journal.state };
  await carryOut(before, drop).catch((error: unknown) => {
    if (error instanceof Problem) journal.append({ type: 'drop-ended', isDone: false });
    throw error;
  });
  dropChecks(place.home, { ...before.state, tasks: drop.items.map((item) => taskOf(before.state, item)) });
  try {
    openBoxes(before, drop);
  } catch (error) {
    journal.append({ type: 'warned', message: `A dropped task may still be ticked in its file. ${messageOf(error)}` });
  }
  journal.append({ type: 'drop-ended', isDone: true });
  journal.sync();
  await tidyAfterDrop(before, drop, journal.state);
}

function openBoxes({ state }: RunContext, { items }: Drop): void {
  if (state.spec.branchedFrom || !writesViews(state)) return;
  for (const each of state.spec.flow.loops) {
    const [{ key }, taskFile] = [each, markedFileOf(each)];
    const listed = items.map((item) => taskOf(state, item)).filter(({ loop, about }) => loop === key && !about);
    if (taskFile && listed.length > 0)
      markTasks(state.spec.project, taskFile, new Map(listed.map(({ id }) => [id, 'todo'])));
  }
}
