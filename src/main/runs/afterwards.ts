// What a person can do with a run that has halted.

import { markedFileOf } from '../../core/flow/source';
import { messageOf, Problem } from '../../core/problem';
import type { Fact } from '../../core/run/events';
import { isPushed } from '../../core/run/pulls/pull';
import { interrupt } from '../../core/run/resume';
import { findTask } from '../../core/run/state';
import { hasWorkApart, writesViews } from '../../core/run/work';
import { Journal } from '../engine/journal';
import { markTasks } from '../engine/task-file';
import { betweenLandings } from '../engine/together/landing-queue';
import { dropChecks } from '../projects/proposed-checks';
import type { RunContext, TaskContext } from '../workspace/places';
import { tidyBranches } from '../workspace/run-branch';
import { undo } from '../workspace/undo';
import { isOfVersion1, upgrade } from '../workspace/version-1';
import { needOfJournal } from './claims';
import { settleDrop } from './dropping';
import type { Engine } from './engine';
import { refuseReplays } from './replays';

export async function contextOf(engine: Engine, project: string, run: string): Promise<RunContext> {
  refuseReplays(engine.home, project);
  const runs = engine.runs(project);
  return { state: runs.load(run), runFolder: runs.locate(run), env: await engine.env };
}

export async function taskContextOf(engine: Engine, project: string, run: string, key: string): Promise<TaskContext> {
  const context = await contextOf(engine, project, run);
  const task = findTask(context.state, key);
  if (!task) throw new Problem('This run has no such task.', 'not-found');
  return { ...context, task };
}

/** Closes a run for good. Its unlanded work stays on its branches. */
export function closeRun(engine: Engine, project: string, run: string): Promise<void> {
  return conclude(engine, project, run, async () => ({ type: 'run-discarded' }));
}

/** The same, but its branches go. Their commits stay in the run's own store for as long as the run is kept. */
export async function discardRun(engine: Engine, project: string, run: string): Promise<void> {
  await conclude(engine, project, run, async (context, journal) => {
    if (isOfVersion1(context.state)) journal.append(await upgrade(context));
    await tidyBranches({ ...context, state: journal.state }, true);
    return { type: 'run-discarded', isCleared: true };
  });
  if (engine.runs(project).load(run).spec.flow.folder) untick(await contextOf(engine, project, run), true);
}

/** Takes back what a run made, and opens its tasks again. */
export async function undoRun(engine: Engine, project: string, run: string): Promise<void> {
  const context = await contextOf(engine, project, run);
  const { state } = context;
  if (state.undoneBy) throw new Problem('This run has been undone already.', 'conflict');
  if (state.deliver === 'in-place')
    throw new Problem('This run worked in your folder itself, so it cannot be undone.', 'conflict');
  if (state.changes.length === 0) {
    if (isPushed(state))
      throw new Problem('The work of this run is in a pull request. Close or revert that to take it back.', 'conflict');
    if (hasWorkApart(state) && !state.discarded) return discardRun(engine, project, run);
    throw new Problem('This run landed nothing, so there is nothing to undo.', 'conflict');
  }
  await conclude(engine, project, run, async (halted) => ({
    type: 'run-undone',
    commit: await betweenLandings(engine.home, state, () => undo(halted)),
  }));
  dropChecks(engine.home, state);
  untick(context, false);
}

function untick({ state }: RunContext, isQueuedOnly: boolean): void {
  const hasTicked = writesViews(state) || state.tasks.some(({ added }) => added);
  for (const loop of state.spec.branchedFrom || !hasTicked ? [] : state.spec.flow.loops) {
    const [{ key }, taskFile] = [loop, markedFileOf(loop)];
    const worked = state.tasks.filter(
      (task) =>
        task.loop === key &&
        task.status === 'done' &&
        !task.mark &&
        !task.about &&
        ((task.queued && !task.added) || !isQueuedOnly),
    );
    try {
      if (taskFile) markTasks(state.spec.project, taskFile, new Map(worked.map((task) => [task.id, 'todo'])));
    } catch (error) {
      throw new Problem(`The run's work was taken back, but its tasks are still ticked. ${messageOf(error)}`);
    }
  }
}

/** Stopping is what puts work that is still in a worktree on its branch. */
export async function stopHalted(engine: Engine, project: string, run: string): Promise<void> {
  await engine.dispatcher.recall(project, run);
  const { status, discarded } = engine.runs(project).load(run);
  if (!discarded && ['interrupted', 'paused', 'waiting'].includes(status)) {
    await (await engine.resume(project, run, { command: { type: 'halt-requested', how: 'stop' } })).finished;
  }
}

/** Adds one fact to a halted run's journal, while nothing else can. */
export async function conclude(
  engine: Engine,
  project: string,
  run: string,
  act: (context: RunContext, journal: Journal) => Promise<Fact>,
): Promise<void> {
  await stopHalted(engine, project, run);
  await withJournal(engine, project, run, async (context, journal) => {
    journal.append(await act(context, journal));
  });
}

/** Lets `act` write the journal of a run that nothing drives. */
export async function withJournal(
  engine: Engine,
  project: string,
  run: string,
  act: (context: RunContext, journal: Journal) => Promise<void>,
): Promise<void> {
  await engine.dispatcher.recall(project, run);
  return engine.exclusively(
    project,
    async () => {
      const context = await contextOf(engine, project, run);
      const journal = new Journal(context.runFolder);
      try {
        await settleDrop({ ...context, home: engine.home }, journal);
        await act({ ...context, state: interrupt(journal.state) }, journal);
        journal.sync();
      } finally {
        journal.close();
      }
    },
    needOfJournal(run),
  );
}
