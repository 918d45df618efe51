// What a task's tries said of their work, and the commit message that comes of it.
import { loopOf, stageOf } from '../flow/flow';
import { conventional, wrapped } from '../formats/commit-message';
import { paragraphs } from '../formats/markdown';
import type { AgentResult } from './events';
import type { RunState } from './state';
import type { Account, Task } from './task';

/** The first try says what the task came to. Of the rest, the last few are enough. */
const LATER_ACCOUNTS = 4;

/** A try that changed nothing, or only mended a merge, does not replace the account of the work itself. */
export function withAccount(task: Task, { status, summary, commit_message: message }: AgentResult): Task {
  const { stage, hasChanged, evidence } = task;
  const earlier = task.accounts.filter((each) => each.stage === stage);
  const isMend = task.conflicts.length > 0 || (earlier.length > 0 && task.work !== undefined && !hasChanged);
  const told = { ...task, hasChanged: false, summary: (isMend ? task.summary : summary) ?? task.summary };
  if (evidence?.isAboutMessage && message) {
    const accounts = task.accounts.map((each) => (each === earlier[0] ? { ...each, message, isExact: true } : each));
    return { ...told, accounts, isConventional: false };
  }
  if (isMend || (status !== 'done' && !hasChanged)) return told;
  const surplus = earlier.length > LATER_ACCOUNTS ? earlier[1] : undefined;
  const accounts = [...task.accounts.filter((each) => each !== surplus), { stage, summary, message, hasChanged }];
  return { ...told, accounts };
}

/** The message of the task's next commit. It is about all that the commit holds, whichever try came last. */
export function commitMessageOf(state: RunState, task: Task): string {
  const { flow } = state.spec;
  const committed = task.work?.commits.flatMap((commit) => commit.stages) ?? [];
  const open = task.accounts.filter(({ stage }) => stage === task.stage || !committed.includes(stage));
  const first = open.find(({ stage }) => stage === task.stage) ?? open.findLast(({ message }) => message);
  if (first?.isExact && first.message) return first.message;

  const hasSeveral = loopOf(flow, task.loop).stages.filter((stage) => stage.commit).length > 1;
  const subject = first?.message ?? (hasSeveral ? `${task.title} (${task.stage})` : task.title);
  const isConventional = task.isConventional || stageOf(flow, task).commitStyle === 'conventional';
  const body = paragraphs([...new Set(tellersOf(open, first).map(({ summary }) => summary))]);
  return paragraphs([isConventional ? conventional(subject) : subject, wrapped(body)]);
}

/** A stage that changes nothing and gives a message is there to describe the whole. Else those that did the work do. */
function tellersOf(open: Account[], first: Account | undefined): Account[] {
  const workers = open.filter(({ hasChanged }) => hasChanged);
  const isScribe = first?.message && !workers.some(({ stage }) => stage === first.stage);
  return first && (isScribe || workers.length === 0) ? [first] : workers;
}
