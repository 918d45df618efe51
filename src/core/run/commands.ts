import { labelOf } from '../proof/proof';
import { agentTitle, canBeTakenOver } from './agents';
import type { Command, Resolution } from './events';
import { isPastHearing } from './hearing';
import { resolve } from './holds';
import { deliveryRefusal } from './landing';
import { afterAnswer } from './proving';
import { isPullCommand } from './pulls/model';
import { pullRefusal } from './pulls/refusals';
import { isTended } from './pulls/tending';
import { commentsRefusal, isDropped, reviewRefusal } from './review';
import { enterStage, passGate, sendBack } from './routes';
import { findTask, isActive, jobOf, type RunState } from './state';
import { isSettled, type Question, type Task } from './task';
import { restarted } from './task-list';
import { fail, finish, running, toPhase } from './transitions';

/** A plain yes picks the first of their alternatives, and a no sends the work back. */
const YES_OR_NO: Question['kind'][] = ['left-out', 'needs-edits', 'flaky', 'failing', 'unchanged', 'cannot-check'];
const ANSWERED = 'That question has been answered already.';

type Answer = Extract<Command, { type: 'answered' }>;

/** Why the run cannot take this command now, if it cannot. */
export function refusalOf(state: RunState, command: Command): string | undefined {
  if (isPullCommand(command)) return pullRefusal(state, command);
  if (command.type === 'delivery-chosen') return deliveryRefusal(state, command.deliver);
  if (command.type === 'changes-requested') return reviewRefusal(state) ?? commentsRefusal(state, command.comments);
  if (command.type === 'tasks-reopened') return reviewRefusal(state);
  if (command.type === 'tests-excused') {
    const known = new Set(state.baseline?.failing.map(labelOf));
    return command.tests.every((test) => known.has(test))
      ? undefined
      : 'Only tests that failed before the run can be excused.';
  }
  if (!('item' in command)) return undefined;
  const task = findTask(state, command.item);
  if (!task) return 'This run has no such task.';
  const wouldWork = command.type !== 'noted' && command.type !== 'item-skipped';
  if (wouldWork && state.isTending && isActive(state.status) && !isTended(task))
    return 'This run is busy with its pull requests. Try again when that has ended.';
  switch (command.type) {
    case 'answered':
      return task.question ? choiceRefusal(task.question, command) : ANSWERED;
    case 'looked-again':
      return canLookAgain(task.question) ? undefined : ANSWERED;
    case 'noted':
      return isSettled(task) || isPastHearing(task) ? 'That task is finished already.' : undefined;
    case 'taken-over': {
      const job = jobOf(state, task);
      if (job?.kind !== 'turn' || job.interactive || task.isBeingTakenOver || state.status !== 'running')
        return 'No agent is working on that by itself just now.';
      if (job.placement) return 'That try is on a worker, where it cannot be taken over. Send it a note instead.';
      return canBeTakenOver(job.label) ? undefined : `${agentTitle(job.label)} has no conversation to take over.`;
    }
    case 'item-retried':
      return task.status === 'failed' || task.status === 'skipped'
        ? undefined
        : 'Only a failed or skipped task can be retried.';
    case 'item-skipped':
      if (isSettled(task)) return 'That task is finished already.';
      return task.status === 'running' && task.step ? 'That task is at work. Pause or stop the run first.' : undefined;
  }
}

function choiceRefusal({ kind, options }: Question, { accepted, choice }: Answer): string | undefined {
  // A plain yes or no will do where it can mean only one thing.
  const isClear = YES_OR_NO.includes(kind) ? choice === undefined : !accepted && kind !== 'destination';
  return !options || isClear || options[choice ?? -1] ? undefined : `Pick one of the ${options.length} alternatives.`;
}

/** The question is about something outside the run, which the person can also mend there. */
export function canLookAgain(question: Question | undefined): boolean {
  return ['blocked', 'edits', 'destination', 'cannot-check', 'needs-edits', 'sandbox'].includes(question?.kind ?? '');
}

/** For the questions about a proof. */
export function resolutionOf(
  { options }: Question,
  { accepted, choice }: Pick<Answer, 'accepted' | 'choice'>,
): Resolution {
  return accepted ? (options?.[choice ?? 0]?.resolution ?? { choice: 'go-on' }) : { choice: 'send-back' };
}

/** The person allows a fresh set of tries and retries. The counts themselves go on rising. */
export function retry(state: RunState, task: Task): Task {
  if (isDropped(task)) return { ...restarted(state, task), remarks: task.remarks, review: 'reopened' };
  const hasStarted = Object.keys(task.tries).length > 0;
  const again = { ...running(task), forgiven: task.tries, retries: 0, notBefore: undefined, withdrawn: undefined };
  const forgiven: Task = hasStarted ? again : { ...again, status: 'todo' };
  if (task.phase === 'approve') return passGate(state, toPhase(forgiven, 'check'));
  const wasOutOfTries = hasStarted && task.status === 'failed' && task.phase === 'turn' && task.retries === 0;
  return wasOutOfTries ? enterStage(state, forgiven, task.stage, task.evidence) : forgiven;
}

export function answer(state: RunState, before: Task, { accepted, text, choice }: Answer): Task {
  const { question } = before;
  const task = running(before);
  if (!question) return task;
  const told = (words: string): Task =>
    words.trim() ? { ...task, answers: [...task.answers, { question: question.text, answer: words.trim() }] } : task;

  switch (question.kind) {
    case 'approval':
    case 'choice': {
      if (task.phase === 'deliver') return accepted ? task : finish(task);
      if (!accepted) return sendBack(state, task, { reason: 'It was sent back', output: text });
      const option = question.options?.[choice ?? -1];
      return passGate(state, told(option ? `${option.title}: ${option.text}\n${text}` : text));
    }
    case 'limit':
      return accepted ? retry(state, fail(told(text), question.text)) : fail(task, 'You gave up on it');
    case 'stalled':
      return accepted ? told(text) : fail(task, 'You gave up on it');
    case 'weakened':
    case 'needs-edits':
    case 'flaky':
    case 'failing':
      return afterAnswer(state, task, question, resolutionOf(question, { accepted, choice }), text);
    case 'cannot-check':
      return choice === 0 && accepted ? { ...task, resolutions: [...task.resolutions, { choice: 'go-on' }] } : task;
    case 'edits':
    case 'left-out':
      return resolve(state, task, question, { accepted, text, choice });
    case 'agent':
      return told(text || 'Use your own judgement.');
    case 'sandbox':
      if (accepted) return told(`Allowed now. ${text}`);
      // With its tries used up, nothing is left to go on with.
      return before.trouble ? fail(task, before.trouble) : told(`Not allowed. Find another way. ${text}`);
    case 'permission':
      return told(`${accepted ? 'Allowed now.' : 'Not allowed. Find another way.'} ${text}`);
    default:
      return task;
  }
}
