// What is worth calling the person back for. It is said in our own words, never in an agent's.
import { needsBudget } from './budget';
import type { RunEvent } from './events';
import { isPullCommand } from './pulls/model';
import { pullNews } from './pulls/news';
import { isTended } from './pulls/tending';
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
  if (isPullCommand(event)) return pullNews(event, before, after);
  if (event.type === 'turn-attended') return event.wait && needsYou('The agent is waiting for you in its terminal');
  if (!('item' in event)) return undefined;
  const task = findTask(after, event.item);
  if (task && isTended(task) && task.status === 'failed' && findTask(before, event.item)?.status !== 'failed')
    return needsYou(task.mend ? 'A pull request could not be mended' : 'A task could not be put in its pull request');
  const question = task?.question;
  const isNew = question !== findTask(before, event.item)?.question;
  return question && isNew ? needsYou(QUESTION_TITLES[question.kind]) : undefined;
}

/** The person has acted on the run, so its earlier news is stale. */
export function isResponse(event: RunEvent): boolean {
  return event.type === 'run-resumed' || event.type === 'answered' || (event.type === 'turn-attended' && !event.wait);
}

/** A sitting for pull requests alone is not the end of a run. */
function haltNews(state: RunState): News | undefined {
  const question = state.tasks.find((task) => task.question && (!state.isTending || isTended(task)))?.question;
  if (question) return needsYou(QUESTION_TITLES[question.kind]);
  if (needsBudget(state)) return needsYou(`The budget of ${budgetWords(state.settings.runBudgetUsd)} is used up`);
  if (state.isTending) return undefined;
  const summary = summarise(state);
  const progress = summary.total ? `${summary.settled} of ${countWords(summary.total, 'task')} finished. ` : '';
  return { headline: statusWords(summary), detail: `${progress}${costWords(summary.spend)}.` };
}

function needsYou(what: string): News {
  return { headline: 'Needs you', detail: `${what}.` };
}
