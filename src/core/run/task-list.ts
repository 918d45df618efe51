import { type Loop, loopOf } from '../flow/flow';
import { findsOwnWork } from '../flow/source';
import type { TaskSpec } from './spec';
import type { RunState } from './state';
import { UNWRITTEN } from './stored-fields';
import { isSettled, slotName, type Task, taskKey } from './task';
import { skip } from './transitions';

/** Adds, updates and removes a loop's tasks. What their marks mean is for `withMarks` to say. */
export function listTasks(state: RunState, loop: string, specs: TaskSpec[], removed: string[]): RunState {
  const byKey = new Map(state.tasks.map((task) => [task.key, task]));
  for (const id of removed) byKey.delete(taskKey(loop, id));

  for (const { mark: _mark, ...spec } of specs) {
    const key = taskKey(loop, spec.id);
    const task: Task = {
      ...(byKey.get(key) ?? newTask(state, loop, spec)),
      file: undefined,
      timeoutMs: undefined,
      ...spec,
    };
    byKey.set(key, task);
  }
  const tasks = withRanks([...byKey.values()]);
  return { ...state, tasks, positions: new Map(tasks.map((task, position) => [task.key, position])) };
}

/** Settles the tasks that the task file says need no work. */
export function withMarks(state: RunState, loop: string, specs: TaskSpec[]): RunState {
  const marks = new Map(specs.map(({ id, mark }) => [taskKey(loop, id), mark]));
  const tasks = state.tasks.map((task): Task => {
    const mark = marks.get(task.key);
    if (!mark || !canBeMarked(task)) return task;
    return mark === 'done' ? { ...task, status: mark, mark, question: undefined } : { ...skip(task), mark };
  });
  return { ...state, tasks };
}

/** The task as it was before anything was done for it. */
export function restarted(
  state: RunState,
  { id, title, text, needs, file, timeoutMs, issue, loop, rank, origin, about, takenBack, mend, pull }: Task,
): Task {
  const fresh = newTask(state, loop, { id, title, text, needs, file, timeoutMs, issue });
  return { ...fresh, rank, origin, about, takenBack, mend, pull, stage: mend?.stage ?? fresh.stage };
}

/** The tasks of a loop that has no task file: one for each agent if they find their own work, else one for the round. */
export function ownTasks(loop: Loop, round: number, text = ''): TaskSpec[] {
  if (findsOwnWork(loop)) {
    return Array.from({ length: loop.maxAgents }, (_, at) => ({
      id: slotName(at + 1),
      title: loop.name,
      text: '',
      needs: [],
    }));
  }
  return [{ id: `round-${round}`, title: round > 1 ? `${loop.name}, round ${round}` : loop.name, text, needs: [] }];
}

export function canBeRemoved(task: Task | undefined): boolean {
  if (task?.about || task?.review) return false;
  return task?.status === 'todo' && task.slot === undefined && Object.keys(task.tries).length === 0;
}

/** A tick on a running task may be its agent's own, and proves nothing. One on a reopened task is from before. */
export function canBeMarked(task: Task): boolean {
  if (task.review === 'reopened' && task.status === 'todo') return false;
  return task.status !== 'running' && !task.step && !isSettled(task);
}

function newTask(state: RunState, loop: string, spec: Omit<TaskSpec, 'mark'>): Task {
  return {
    ...UNWRITTEN,
    ...spec,
    key: taskKey(loop, spec.id),
    loop,
    status: 'todo',
    rank: 1,
    stage: loopOf(state.spec.flow, loop).stages[0]?.name ?? '',
    phase: 'turn',
    tries: {},
    forgiven: {},
    retries: 0,
    answers: [],
    notes: [],
    frozen: {},
    checks: [],
    ready: false,
    accounts: [],
    leftOut: [],
    resolutions: [],
    conflicts: [],
    commits: [],
    changes: [],
  };
}

/** Walks back from the tasks that nothing needs. Not recursive: a chain can be 10,000 long. */
function withRanks(tasks: Task[]): Task[] {
  const nodes = new Map(tasks.map((task) => [task.key, { task, rank: 1, dependants: 0 }]));
  const needsOf = (task: Task): NonNullable<ReturnType<typeof nodes.get>>[] =>
    task.needs.flatMap((id) => nodes.get(taskKey(task.loop, id)) ?? []);

  for (const need of tasks.flatMap(needsOf)) need.dependants += 1;
  const queue = [...nodes.values()].filter((node) => node.dependants === 0);
  for (const node of queue) {
    for (const need of needsOf(node.task)) {
      need.rank = Math.max(need.rank, node.rank + 1);
      need.dependants -= 1;
      if (need.dependants === 0) queue.push(need);
    }
  }
  return [...nodes.values()].map(({ task, rank }) => (task.rank === rank ? task : { ...task, rank }));
}
