// What a run has to learn from its tracker.
import { isOpen } from '../../formats/tasks/batches';
import type { ListedTask } from '../../formats/tasks/types';
import type { Fact } from '../events';
import type { TaskSpec } from '../spec';
import { findTask, type RunState } from '../state';
import { isSettled, type Task, taskKey } from '../task';
import { canBeRemoved } from '../task-list';
import { canBeWithdrawn } from './withdrawal';

export interface IssueNews {
  tasks: ListedTask[];
  /** By id, why each of the run's issues is no longer to be worked on. The tracker has said so of that very issue. */
  gone: ReadonlyMap<string, string>;
}

export function specOfIssue({ id, title, text, needs, issue, status }: ListedTask): TaskSpec {
  return { id, title, text, needs, issue, mark: status === 'done' || status === 'skipped' ? status : undefined };
}

/** The run itself says how it stands, not its issue. */
export function hasBegun(task: Task): boolean {
  return !task.mark && !task.withdrawn && !canBeRemoved(task);
}

/** `isAskedAnew`: the person has run the tracker again, so a blocker that was closed meanwhile holds nothing any more. */
export function followIssues(state: RunState, { tasks, gone }: IssueNews, isAskedAnew = false): Fact[] {
  const loop = state.spec.flow.loops[0]?.key ?? '';
  const known = (id: string): Task | undefined => findTask(state, taskKey(loop, id));
  const [items, removed, restarted]: [TaskSpec[], string[], string[]] = [[], [], []];
  const retried = new Set<Task>();

  for (const listed of tasks) {
    const [task, spec] = [known(listed.id), specOfIssue(listed)];
    const isTaken = isOpen(listed.status) && !listed.heldBack;
    if (!task) {
      if (isTaken && !state.isFollowingUp) items.push(spec);
    } else if (listed.heldBack && canBeRemoved(task)) removed.push(task.id);
    else if (!task.mark && !task.withdrawn && task.issue?.opening === listed.issue?.opening) {
      const wanted = hasBegun(task) ? { ...spec, needs: task.needs, mark: undefined } : spec;
      if (!isSettled(task) && (wanted.mark || contentOf(wanted) !== contentOf(task))) items.push(wanted);
    } else if (!isSettled(task) && task.status !== 'failed') {
      if (!task.withdrawn) items.push({ ...spec, needs: listed.heldBack ? task.needs : spec.needs });
    } else if (isTaken && !state.isFollowingUp && (isAskedAnew || !lacksWork(task))) {
      items.push(spec);
      if (task.status === 'done' || task.mark) restarted.push(task.key);
      else retried.add(task);
    }
  }

  /** It was stopped for the sake of another task, whose issue has not come back. */
  function lacksWork(task: Task): boolean {
    const needed = new Set(task.needs);
    for (const id of needed) {
      const need = known(id);
      if (!need?.withdrawn) continue;
      if (!tasks.some((each) => each.id === id && !each.heldBack)) return true;
      for (const next of need.needs) needed.add(next);
    }
    return false;
  }

  const withdrawn = [...gone].flatMap(([id, reason]): Fact[] => {
    const task = known(id);
    return task && canBeWithdrawn(task) ? [{ type: 'item-withdrawn', item: task.key, reason }] : [];
  });
  // The listing comes last of these: it has the openings, by which a crash before it shows what is left to do.
  return [
    ...(restarted.length ? [{ type: 'items-unticked' as const, items: restarted }] : []),
    ...[...retried].map(({ key }): Fact => ({ type: 'item-retried', item: key })),
    ...(items.length + removed.length ? [{ type: 'items-listed' as const, loop, items, removed }] : []),
    ...withdrawn,
  ];
}

function contentOf({ title, text, needs, issue }: TaskSpec): string {
  return JSON.stringify([title, text, needs, issue?.url]);
}
