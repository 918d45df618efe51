import { paragraphs } from '../../formats/markdown';
import type { Command } from '../events';
import type { Item, RunState } from '../state';
import { fail, running, toPhase } from '../transitions';
import { finish, passGate, sendBack, visit } from './routes';

/** The person allows a fresh set of visits and attempts. The counts themselves go on rising. */
export function retry(state: RunState, item: Item): Item {
  const hasStarted = Object.keys(item.visits).length > 0;
  const again = { ...running(item), forgiven: item.visits, attempts: 0, notBefore: undefined };
  const forgiven: Item = hasStarted ? again : { ...again, status: 'todo' };
  if (item.phase === 'approve') return passGate(state, toPhase(forgiven, 'check'));
  const wasOutOfVisits = hasStarted && item.status === 'failed' && item.phase === 'turn' && item.attempts === 0;
  return wasOutOfVisits ? visit(state, forgiven, item.stage, item.evidence) : forgiven;
}

export function answer(
  state: RunState,
  before: Item,
  { accepted, text, choice }: Extract<Command, { type: 'answered' }>,
): Item {
  const { question } = before;
  const item = running(before);
  if (!question) return item;
  const told = (words: string): Item =>
    words.trim() ? { ...item, answers: [...item.answers, { question: question.text, answer: words.trim() }] } : item;

  switch (question.kind) {
    case 'approval':
    case 'choice': {
      if (item.phase === 'deliver') return accepted ? item : finish(item);
      if (!accepted) return sendBack(state, item, { reason: 'It was sent back', output: text });
      const option = question.options?.[choice ?? -1];
      return passGate(state, told(option ? `${option.title}: ${option.text}\n${text}` : text));
    }
    case 'limit':
      return accepted ? retry(state, fail(told(text), question.text)) : fail(item, 'You gave up on it');
    case 'stalled':
      return accepted ? told(text) : fail(item, 'You gave up on it');
    case 'weakened': {
      if (!accepted) {
        const reason = 'The person did not allow this change to the checks. Undo it, and mend the cause instead';
        return sendBack(state, item, { reason, output: paragraphs([text, question.output]) });
      }
      // The checks run once more, since the files may have changed while the question was open.
      return passGate(state, toPhase(item, 'turn'));
    }
    case 'agent':
      return told(text || 'Use your own judgement.');
    case 'permission':
      return told(`${accepted ? 'Allowed now.' : 'Not allowed. Find another way.'} ${text}`);
    default:
      return item;
  }
}
