import prettyMs from 'pretty-ms';
import { agentTitle } from './agents';
import type { Shortage, ToolCounts, Wait } from './events';
import type { RunStatus } from './state';
import type { RunSummary, Spend } from './summary';
import type { Question } from './task';

const STATUS_WORDS: Record<RunStatus, string> = {
  running: 'Running',
  pausing: 'Pausing',
  stopping: 'Stopping',
  interrupted: 'Interrupted',
  paused: 'Paused',
  stopped: 'Stopped',
  waiting: 'Needs you',
  failed: 'Not done',
  done: 'Done',
};

export const QUESTION_TITLES: Record<Question['kind'], string> = {
  agent: 'The agent has a question',
  approval: 'Ready for your approval',
  choice: 'A choice for you',
  limit: 'Out of tries',
  stalled: 'No progress',
  weakened: 'The tests do not agree with the work',
  permission: 'The agent asks for permission',
  blocked: 'Something is in the way',
  edits: 'You and the task changed the same lines',
  'left-out': 'Some files would be left out',
  destination: 'Where should the work go?',
  'cannot-check': 'A check cannot run',
  failing: 'Some tests failed before, too',
  flaky: 'A check is flaky',
  'needs-edits': 'It needs your own changes',
  unchanged: 'Nothing was changed',
  sandbox: 'The sandbox is in the way',
};

export const SHORTAGE_WORDS: Record<Shortage, string> = {
  agents: 'Waiting for a free agent: as many are at work as Settings allow at a time',
  budget: "Waiting: today's budget for all runs is spent, or lent to agents at work",
};

export function statusWords({
  status,
  queuedFor,
  verified,
  nothingToVerify,
  awaitsTyping,
}: Pick<RunSummary, 'status' | 'queuedFor' | 'verified' | 'nothingToVerify' | 'awaitsTyping'>): string {
  if (queuedFor) return 'Queued';
  if (status === 'running' && awaitsTyping) return STATUS_WORDS.waiting;
  if (status !== 'done' || nothingToVerify) return STATUS_WORDS[status];
  return verified ? 'Done and verified' : 'Done, not verified';
}

export function waitWords(agent: string, wait: Wait): string {
  return wait === 'setup'
    ? `${agentTitle(agent)} has not begun yet. It may be asking you to set it up, or to trust this folder.`
    : `${agentTitle(agent)} is waiting for you in its terminal.`;
}

export function costWords({ costUsd, partial, estimated }: Spend): string {
  if (partial && !costUsd) return 'Cost unknown';
  if (costUsd === undefined) return 'No cost yet';
  return `${partial ? 'At least ' : ''}${dollarWords(costUsd)}${estimated ? ' (estimate)' : ''}`;
}

export function dollarWords(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
}

export function budgetWords(usd: number): string {
  return dollarWords(usd).replace(/\.00$/, '');
}

export function toolWords(tools: ToolCounts): string {
  return Object.entries(tools)
    .map(([kind, count]) => `${count} ${kind}`)
    .join(', ');
}

export function durationWords(ms: number): string {
  return prettyMs(ms, { unitCount: 2, secondsDecimalDigits: ms < 10_000 ? 1 : 0 });
}

export function countWords(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}
