import { stripVTControlCharacters } from 'node:util';

const MOST_LINES = 200;
const MOST_CHARACTERS = 16_000;
const TIMESTAMP = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/;

/** The part of a CI job's log that shows why it failed, as plain text. */
export function logEnd(log: string): string {
  const lines = log.trimEnd().split(/\r?\n/);
  // In GitHub Actions, only cleaning up follows the last error.
  const end = lines.findLastIndex((line) => line.includes('##[error]')) + 1 || lines.length;
  const kept = lines.slice(Math.max(0, end - MOST_LINES), end).map((line) => line.replace(TIMESTAMP, ''));
  return stripVTControlCharacters(kept.join('\n').slice(-MOST_CHARACTERS))
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .trim();
}
