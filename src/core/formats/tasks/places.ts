import type { TaskDocument } from './document';
import type { TaskPlace, TaskWarning } from './types';

export function locate(document: TaskDocument, line: number): TaskPlace {
  return document.locate?.(line) ?? { line };
}

/** For the start of a sentence. */
export function placeWords({ line, part, issue }: TaskPlace): string {
  if (issue) return `Issue ${issue.reference}`;
  return part ? `${part}, line ${line}` : `Line ${line}`;
}

export function warningWords(file: string, { line, part, issue, message }: TaskWarning): string {
  if (issue) return `Issue ${issue.reference}: ${message}`;
  return `${part ? `${file}/${part}` : file}, line ${line}: ${message}`;
}
