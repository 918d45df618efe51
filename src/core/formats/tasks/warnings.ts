import { parseDuration } from '../duration';
import { statusOfWord } from './status';
import type { ListedStatus, TaskWarning } from './types';

const QUOTE_LENGTH = 80;

export function quote(text: string): string {
  const trimmed = text.trim();
  return `"${trimmed.length > QUOTE_LENGTH ? `${trimmed.slice(0, QUOTE_LENGTH)}…` : trimmed}"`;
}

export function readTimeout(value: string, line: number, warnings: TaskWarning[]): number | undefined {
  const timeoutMs = parseDuration(value);
  if (timeoutMs === undefined) {
    const message = `The timeout ${quote(value)} was not understood, so the default applies. Write 10m, 600s or a number of milliseconds.`;
    warnings.push({ line, message });
  }
  return timeoutMs;
}

export function readStatus(word: string, line: number, warnings: TaskWarning[]): ListedStatus {
  const status = statusOfWord(word);
  if (!status) warnings.push(unknownStatus(word, line));
  return status ?? 'todo';
}

export function unknownStatus(word: string, line: number): TaskWarning {
  return { line, message: `The status ${quote(word)} is not known, so the task counts as to do.` };
}

export function noTitle(id: string | undefined, line: number): TaskWarning {
  const message = id
    ? `The task ${quote(id)} has no title, so its id stands in for one.`
    : 'This entry has no title, so it is not a task.';
  return { line, message };
}

export function unreadDependency(text: string, line: number): TaskWarning {
  const message = `The dependency ${quote(text)} was not understood, so it sets no order. Write "2 depends on 1" or "1 -> 2".`;
  return { line, message };
}
