import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { loopOf } from '../../core/flow/flow';
import { writeMarks } from '../../core/formats/tasks';
import type { ListedStatus, ListedTask } from '../../core/formats/tasks/types';
import { messageOf } from '../../core/problem';
import type { Fact } from '../../core/run/events';
import { isDropped } from '../../core/run/review';
import type { TaskSpec } from '../../core/run/spec';
import { findTask, isActive, type RunState } from '../../core/run/state';
import { type Task, taskKey } from '../../core/run/task';
import { canBeMarked, canBeRemoved } from '../../core/run/task-list';
import { isUnconfirmed } from '../../core/run/unchanged';
import type { TaskSource } from './context';
import { readLoopTasks, readTaskText, taskSpecOf, writeTaskChanges } from './task-file';
import { taskStampOf } from './task-folder';

/** A file that has lost something, or cannot be read, may be half written. It has to stay so for this long to be believed. */
const SETTLING_MS = 1000;

/** Keeps a loop and its task file in step: the person's edits come in, and the run's marks go out. */
export class TaskFileSource implements TaskSource {
  private readonly project: string;
  /** The file as it was last read or written here. */
  private stamp?: string;
  private marks = new Map<string, ListedStatus>();
  private doubt?: { stamp: string; since: number };

  constructor(
    { spec }: RunState,
    private readonly loop: string,
    private readonly file: string,
  ) {
    this.project = spec.project;
  }

  get isSettling(): boolean {
    return this.doubt !== undefined;
  }

  /** Costs one `stat` while the file is unchanged. */
  poll(state: RunState): Fact[] {
    const stamp = this.currentStamp();
    if (stamp === this.stamp) return [];
    const doubt = this.doubt?.stamp === stamp ? this.doubt : undefined;
    if (doubt && performance.now() - doubt.since < SETTLING_MS) return [];

    const { facts, marks, isLoss } = this.read(state);
    this.doubt = isLoss && !doubt && this.stamp ? { stamp, since: performance.now() } : undefined;
    if (this.doubt) return [];
    this.stamp = stamp;
    this.marks = marks;
    return facts;
  }

  private read(state: RunState): { facts: Fact[]; marks: Map<string, ListedStatus>; isLoss: boolean } {
    let tasks: ListedTask[];
    try {
      tasks = readLoopTasks(state.spec, loopOf(state.spec.flow, this.loop));
    } catch (error) {
      const message = `${messageOf(error)} The run goes on with the tasks that it knew.`;
      const facts: Fact[] = state.warnings.at(-1) === message ? [] : [{ type: 'warned', message }];
      return { facts, marks: new Map(), isLoss: true };
    }
    const marks = new Map(tasks.map((task) => [task.id, task.status]));
    const known = (id: string): Task | undefined => findTask(state, taskKey(this.loop, id));

    const takesNew = !state.isFollowingUp || state.tasks.some((task) => task.step?.kind === 'deliver');
    // A mark that has not changed is not news: it may be one that we wrote and have yet to correct.
    const items = tasks
      .map((task) => ({
        ...taskSpecOf(task),
        needs: steadyNeeds(task, known),
        ...(this.marks.get(task.id) === task.status && { mark: undefined }),
      }))
      .filter((spec) => (takesNew || known(spec.id)) && isNews(spec, known(spec.id)));
    const removed = state.tasks
      .filter((each) => each.loop === this.loop && !marks.has(each.id) && canBeRemoved(each))
      .map((each) => each.id);
    return {
      facts: items.length + removed.length ? [{ type: 'items-listed', loop: this.loop, items, removed }] : [],
      marks,
      isLoss: removed.length > 0 || items.some((spec) => isLess(spec, known(spec.id))),
    };
  }

  /** Gives the keys of the finished tasks whose tick is in the file now, and not yet in the journal. */
  writeMarks(state: RunState): string[] {
    // An edit that has not been read yet must not be written over.
    if (this.currentStamp() !== this.stamp) return [];
    const tasks = state.tasks.filter((task) => task.loop === this.loop && this.marks.has(task.id));
    const stale = new Map(
      tasks
        .map((task) => [task.id, markOf(state, task, this.marks.get(task.id))] as const)
        .filter(([id, mark]) => this.marks.get(id) !== mark),
    );
    const ticked = tasks
      .filter((task) => task.status === 'done' && !task.mark && !task.isTicked && !isUnconfirmed(task))
      .map(({ key }) => key);
    if (stale.size === 0) return ticked;

    const text = readTaskText(this.project, this.file);
    const marked = writeMarks(this.file, text, stale);
    if (this.currentStamp() !== this.stamp) return [];
    writeTaskChanges(this.project, this.file, text, marked);
    this.stamp = this.currentStamp();
    for (const [id, mark] of stale) this.marks.set(id, mark);
    return ticked;
  }

  private currentStamp(): string {
    return taskStampOf(join(this.project, this.file));
  }
}

/**
 * The order that a file implies passes over finished tasks, so each tick may tie the next task to another finished one.
 * That holds nothing back, and the task keeps the links that it had.
 */
function steadyNeeds({ id, needs: stated, waitsFor }: ListedTask, known: (id: string) => Task | undefined): string[] {
  const had = known(id)?.needs ?? [];
  const [before, now] = [new Set(had), new Set(waitsFor)];
  const [gained, lost] = [waitsFor.filter((each) => !before.has(each)), had.filter((each) => !now.has(each))];
  const isOnlyATick =
    gained.length > 0 &&
    lost.length > 0 &&
    lost.every((each) => known(each)?.status === 'done') &&
    gained.every((each) => !stated.includes(each) && /^(done|skipped)$/.test(known(each)?.status ?? ''));
  return isOnlyATick ? had : waitsFor;
}

function isNews(spec: TaskSpec, task: Task | undefined): boolean {
  if (!task) return true;
  if (spec.mark && canBeMarked(task)) return true;
  const content = ({ title, text, needs, file, timeoutMs }: TaskSpec): unknown[] => [
    title,
    text,
    needs,
    file,
    timeoutMs,
  ];
  return task.status !== 'done' && !isDeepStrictEqual(content(spec), content(task));
}

function isLess(spec: TaskSpec, task: Task | undefined): boolean {
  return (
    task !== undefined && (spec.text.length < task.text.length || task.needs.some((id) => !spec.needs.includes(id)))
  );
}

function markOf(state: RunState, task: Task, written: ListedStatus | undefined): ListedStatus {
  // The box is the person's again, and a later run may have ticked it.
  if (isDropped(task) || (state.isFollowingUp && (task.isTicked || task.mark))) return written ?? 'todo';
  // A tick there is the person's, unless an agent could reach the file.
  if (isUnconfirmed(task)) return written === 'done' && state.deliver !== 'in-place' ? written : 'todo';
  // "In review" or "in progress" on a task that the run has not come to is somebody else's word.
  if (task.status === 'todo' && written === 'running' && !state.jobs.some((each) => each.item === task.key))
    return written;
  if (task.status !== 'running' && task.status !== 'waiting') return task.status;
  return isActive(state.status) ? 'running' : 'todo';
}
