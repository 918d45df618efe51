import type { LoopStatus } from '../../core/api/flows';
import type { Flow, Loop } from '../../core/flow/flow';
import type { ListedTask } from '../../core/formats/tasks/types';
import { progressIn, readTracker } from '../../core/formats/tracker';
import { orProblem } from '../../core/problem';
import { trackerText } from '../engine/classic/tracker-reader';
import { readLoopTasks } from '../engine/task-file';

export function tasksOf(project: string, flow: Flow, loop: Loop): { tasks: ListedTask[]; problem?: string } {
  const { tasks = [], problem } = orProblem(() => ({ tasks: readLoopTasks({ project, flow }, loop) }));
  return { tasks, problem };
}

export function statusOf(project: string, flow: Flow, loop: Loop): LoopStatus {
  const { text = '' } = orProblem(() => ({ text: loop.tracker ? trackerText(project, loop) : '' }));
  const tracker = readTracker(text);
  const { values, boxes, agents } = tracker;
  const firstOf = (...given: (string | undefined)[]): string | undefined =>
    given.find((value) => value && !/^(none|[-–—]+)$/i.test(value));
  const [worker] = agents.filter((agent) => firstOf(agent.activeTask));

  // A task file knows of tasks that were added since a run last wrote the tracker.
  const tasks = loop.taskFile ? tasksOf(project, flow, loop).tasks : [];
  const ticked = new Set(boxes.flatMap((box) => (box.ticked ? box.text.split(':', 1) : [])));
  const isDone = ({ id, status }: ListedTask): boolean =>
    flow.views.includes('task-marks') ? status === 'done' || status === 'skipped' : ticked.has(id);
  const progress = loop.taskFile
    ? { completed: tasks.filter(isDone).length, total: tasks.length }
    : progressIn(tracker);
  const active = Object.entries(values).flatMap(([key, value]) => (key.startsWith('active_') ? value : []));

  return {
    key: loop.key,
    loop: loop.name,
    stage: firstOf(values.stage, worker?.stage) ?? 'idle',
    active: firstOf(values.active_story, values.active_task, ...active, worker?.activeTask) ?? 'none',
    ...progress,
    agents: agents.length ? agents : undefined,
  };
}
