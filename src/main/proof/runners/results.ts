// Names and messages are a project's own text: here they become plain, short and free of this machine's paths.
import { stripVTControlCharacters } from 'node:util';
import type { TestResult } from '../../../core/proof/report';
import type { Project } from './project';

const MAX_NAME = 1000;
const MAX_MESSAGE = 2000;
/** Control characters but for tabs and line breaks, and those that reorder text. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;
const FOREIGN_FRAME = /^\s+at .*(\bnode:|node_modules[\\/]|<anonymous>\)$|\(index \d+\)$)/;

export function tidyResults(results: TestResult[], project: Project): TestResult[] {
  const whole = new Set<string>();
  return results
    .map((result) => tidy(result, project))
    .filter(({ isWhole, name }) => !isWhole || (!whole.has(name) && whole.add(name)));
}

function tidy({ name, file, status, message, isWhole }: TestResult, project: Project): TestResult {
  const path = file && project.pathOf(file);
  const lines = plain(message ?? '', project).split('\n');
  const text = lines.filter((line) => !FOREIGN_FRAME.test(line.slice(0, 500))).join('\n');
  return {
    name: cut(plain(name, project).replace(/[\t\n]+/g, ' '), MAX_NAME),
    ...(path && { file: path }),
    status,
    ...(status === 'failed' && text.trim() && { message: cut(text.trim(), MAX_MESSAGE) }),
    ...(isWhole && { isWhole }),
  };
}

function plain(text: string, project: Project): string {
  return project.withoutRoot(stripVTControlCharacters(text.slice(0, 20 * MAX_MESSAGE))).replace(UNPRINTABLE, '');
}

function cut(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
}
