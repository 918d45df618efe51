// What is worth calling the person back for. It is said in our own words, never in an agent's.
import { needsBudget } from './budget';
import type { RunEvent } from './events';
import { findTask, type RunState } from './state';
import { summarise } from './summary';
import { budgetWords, costWords, countWords, QUESTION_TITLES, statusWords } from './words';

export interface News {
  headline: string;
  detail: string;
}

export const BREAKDOWN: News = { headline: 'Interrupted', detail: 'The run could not go on. Open it to see why.' };

export function newsOf(event: RunEvent, before: RunState, after: RunState): News | undefined {
  if (event.type === 'run-halted') {
    const wasAskedFor = before.status !== 'running' && event.status !== 'done';
    return wasAskedFor ? undefined : haltNews(after);
  }
  if (event.type === 'turn-attended') return event.wait && needsYou('The agent is waiting for you in its terminal');
  if (!('item' in event)) return undefined;
  const question = findTask(after, event.item)?.question;
  const isNew = question !== findTask(before, event.item)?.question;
  return question && isNew ? needsYou(QUESTION_TITLES[question.kind]) : undefined;
}

/** The person has acted on the run, so its earlier news is stale. */
export function isResponse(event: RunEvent): boolean {
  return event.type === 'run-resumed' || event.type === 'answered' || (event.type === 'turn-attended' && !event.wait);
}

function haltNews(state: RunState): News {
  const question = state.tasks.find((task) => task.question)?.question;
  if (question) return needsYou(QUESTION_TITLES[question.kind]);
  if (needsBudget(state)) return needsYou(`The budget of ${budgetWords(state.settings.runBudgetUsd)} is used up`);
  const summary = summarise(state);
  const progress = summary.total ? `${summary.settled} of ${countWords(summary.total, 'task')} finished. ` : '';
  return { headline: statusWords(summary), detail: `${progress}${costWords(summary.spend)}.` };
}

function needsYou(what: string): News {
  return { headline: 'Needs you', detail: `${what}.` };
}
