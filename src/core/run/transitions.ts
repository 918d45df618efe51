// A task's changes of status and of phase. Each leaves behind the fields that mean nothing where it arrives.
import type { Resolution } from './events';
import type { DoneTask, PlainPhase, Question, RunningTask, Task } from './state';

/** It goes on from where it stands. All that a finished task can do is land again. */
export function running(task: Task): RunningTask {
  const atWork = { status: 'running', question: undefined, trouble: undefined, mark: undefined } as const;
  return task.status === 'done' ? { ...toMerge(task), ...atWork } : { ...task, ...atWork };
}

export function ask(task: Task, question: Question): Task {
  return { ...running(task), status: 'waiting', question, trouble: task.trouble };
}

export type Choice = NonNullable<Question['options']>[number];

/** One of the answers that a question offers. */
export function choice(title: string, text: string, resolution: Resolution): Choice {
  return { title, text, tradeoffs: '', resolution };
}

export function fail(task: Task, trouble: string): Task {
  return { ...running(task), status: 'failed', trouble };
}

export function skip(task: Task): Task & { status: 'skipped' } {
  return { ...running(task), status: 'skipped', trouble: task.trouble };
}

export function finish(task: Task): DoneTask {
  return { ...task, status: 'done', slot: undefined, ready: false, merge: undefined, evidence: undefined };
}

export function toPhase(task: Task, phase: PlainPhase): Task {
  return { ...task, phase, pendingResult: undefined, merge: undefined };
}

/** It sets out to land, and has to wait for its turn. */
export function toMerge(task: Task): Task & { phase: 'merge' } {
  return { ...task, phase: 'merge', pendingResult: undefined, merge: undefined };
}

/** Gives up the task's turn to land. */
export function backToMerge(task: Task): Task {
  return task.merge ? toMerge(task) : task;
}
