// What a person decides about single tasks of a run that has halted.
import type { RunRef } from '../../core/api/desktop';
import { Problem } from '../../core/problem';
import type { Comment } from '../../core/run/events';
import { dropRefusal, isDropped, reopenRefusal, reviewRefusal, withDependants } from '../../core/run/review';
import type { RunSettings } from '../../core/run/spec';
import { findTask, type RunState } from '../../core/run/state';
import { isSettled, type Task } from '../../core/run/task';
import { awaitsWord } from '../../core/run/unchanged';
import { worksApart } from '../../core/run/work';
import { isOfVersion1, upgrade } from '../workspace/version-1';
import { stopHalted, withJournal } from './afterwards';
import { dropTasks } from './dropping';
import type { Engine } from './engine';

type TaskRef = RunRef & { item: string };

export function keepTasks(
  engine: Engine,
  { project, run, items, isKept }: RunRef & { items: string[]; isKept: boolean },
): Promise<void> {
  return withJournal(engine, project, run, async (context, journal) => {
    for (const key of items)
      allowed(context.state, key, (state, { status }) =>
        status === 'done' ? reviewRefusal(state) : 'Only a finished task can be kept.',
      );
    journal.append({ type: 'tasks-kept', items, isKept });
  });
}

export async function dropTask(engine: Engine, { project, run, item }: TaskRef): Promise<void> {
  const before = engine.runs(project).load(run);
  const isUnderWay = before.dropping?.items.includes(item);
  if (!isUnderWay) allowed(before, item, dropRefusal);
  await stopHalted(engine, project, run);
  await withJournal(engine, project, run, async (context, journal) => {
    if (!isUnderWay || !context.state.tasks.some((task) => task.key === item && isDropped(task))) {
      const tasks = withDependants(context.state, allowed(context.state, item, dropRefusal));
      if (isOfVersion1(context.state)) journal.append(await upgrade(context));
      await dropTasks({ ...context, home: engine.home }, journal, keysOf(tasks.filter((task) => !isDropped(task))));
    }
    const { status, tasks } = journal.state;
    if (status !== 'done' && tasks.every((task) => isSettled(task) && !awaitsWord(task)))
      journal.append({ type: 'run-halted', status: 'done' });
  });
}

export async function reopenTask(
  engine: Engine,
  { project, run, item, comments, overrides }: TaskRef & { comments: Comment[]; overrides?: Partial<RunSettings> },
): Promise<void> {
  allowed(engine.runs(project).load(run), item, reopenRefusal);
  await stopHalted(engine, project, run);
  const state = engine.runs(project).load(run);
  const tasks = withDependants(state, allowed(state, item, reopenRefusal));
  await engine.resume(project, run, {
    overrides,
    command: { type: 'tasks-reopened', items: keysOf(tasks), comments },
    first: async (place, journal) => {
      const apart = keysOf(tasks.filter((task) => worksApart(state, task) && !isDropped(task)));
      if (apart.length > 0) await dropTasks(place, journal, apart);
    },
  });
}

function keysOf(tasks: Task[]): string[] {
  return tasks.map(({ key }) => key);
}

function allowed(state: RunState, key: string, refusalOf: (state: RunState, task: Task) => string | undefined): Task {
  const task = findTask(state, key);
  if (!task) throw new Problem('This run has no such task.', 'not-found');
  const refusal = refusalOf(state, task);
  if (refusal) throw new Problem(refusal, 'conflict');
  return task;
}
