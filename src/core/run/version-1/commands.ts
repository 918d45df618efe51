import { paragraphs } from '../../formats/markdown';
import type { Command } from '../events';
import type { RunState } from '../state';
import type { Task } from '../task';
import { fail, running, toPhase } from '../transitions';
import { enterStage, finish, passGate, sendBack } from './routes';

/** The person allows a fresh set of tries and retries. The counts themselves go on rising. */
export function retry(state: RunState, task: Task): Task {
  const hasStarted = Object.keys(task.tries).length > 0;
  const again = { ...running(task), forgiven: task.tries, retries: 0, notBefore: undefined };
  const forgiven: Task = hasStarted ? again : { ...again, status: 'todo' };
  if (task.phase === 'approve') return passGate(state, toPhase(forgiven, 'check'));
  const wasOutOfTries = hasStarted && task.status === 'failed' && task.phase === 'turn' && task.retries === 0;
  return wasOutOfTries ? enterStage(state, forgiven, task.stage, task.evidence) : forgiven;
}

export function answer(
  state: RunState,
  before: Task,
  { accepted, text, choice }: Extract<Command, { type: 'answered' }>,
): Task {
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
    case 'weakened': {
      if (!accepted) {
        const reason = 'The person did not allow this change to the checks. Undo it, and mend the cause instead';
        return sendBack(state, task, { reason, output: paragraphs([text, question.output]) });
      }
      // The checks run once more, since the files may have changed while the question was open.
      return passGate(state, toPhase(task, 'turn'));
    }
    case 'agent':
      return told(text || 'Use your own judgement.');
    case 'permission':
      return told(`${accepted ? 'Allowed now.' : 'Not allowed. Find another way.'} ${text}`);
    default:
      return task;
  }
}
