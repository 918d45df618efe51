// A task's changes of status and of phase. Each leaves behind the fields that mean nothing where it arrives.
import type { AgentResult, Resolution } from './events';
import type { DoneTask, Judging, PlainPhase, Question, RunningTask, Task } from './task';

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

const NO_TRY = {
  lastFailure: undefined,
  notBefore: undefined,
  prompt: undefined,
  isBeingTakenOver: undefined,
  pendingResult: undefined,
};
const NO_FINDING = { finding: undefined, passedByChance: undefined };

export function toPhase(task: Task, phase: PlainPhase): Task {
  return { ...task, ...NO_TRY, ...NO_FINDING, phase, merge: undefined } as Task;
}

/** It is with its agent, and what is known of the try stays. */
export function inTry(task: Task): Task & { phase: 'turn' } {
  return { ...task, ...NO_FINDING, phase: 'turn', pendingResult: undefined, merge: undefined };
}

export function toGuard(task: Task, pendingResult: AgentResult): Task {
  return { ...inTry(task), phase: 'guard', pendingResult };
}

/** The baseline's checks run in other phases too, and say nothing of the task's work. */
export function withJudging(task: Task, news: Judging): Task {
  return task.phase === 'check' || task.phase === 'merge' || task.phase === 'recheck' ? { ...task, ...news } : task;
}

/** It sets out to land, and has to wait for its turn. */
export function toMerge(task: Task): Task & { phase: 'merge' } {
  return { ...task, ...NO_TRY, phase: 'merge', merge: undefined };
}

export function toLand(task: Task & { phase: 'recheck' }): Task {
  return { ...task, ...NO_FINDING, phase: 'land' };
}

/** Gives up the task's turn to land. */
export function backToMerge(task: Task): Task {
  return task.merge ? toMerge(task) : task;
}
