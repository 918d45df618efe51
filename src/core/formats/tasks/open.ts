import { LIMITS } from '../../limits';
import { Problem } from '../../problem';
import type { TaskDocument } from './document';
import { filesIn, isFolder } from './folder';
import { openMarkdown } from './markdown';
import { openStructured } from './structured';
import { isBacklogTask, openBacklog } from './trackers/backlog';
import { openSheet } from './trackers/sheet';
import { type Visible, visibleIn } from './visible';

export type Format = 'markdown' | 'yaml' | 'json' | 'jsonl' | 'csv' | 'folder';

const EXTENSIONS: [Format, RegExp][] = [
  ['yaml', /\.ya?ml$/i],
  ['json', /\.jsonc?$/i],
  ['jsonl', /\.(jsonl|ndjson)$/i],
  ['csv', /\.[ct]sv$/i],
];

/** A line that very likely starts a task. */
const TASK_START: Partial<Record<Format, RegExp>> = {
  markdown: /^(?:[-*+] \[.\] |#+ [A-Z]+-\d)/gm,
  yaml: /^ *- (?:id|title|name):/gm,
  jsonl: /^\{/gm,
};

export function formatOf(name: string, source: string): Format {
  return isFolder(source) ? 'folder' : (EXTENSIONS.find(([, pattern]) => pattern.test(name))?.[0] ?? 'markdown');
}

export interface Opened extends Pick<Visible, 'spliced'> {
  document: TaskDocument;
}

export function openDocument(name: string, source: string): Opened {
  if (new TextEncoder().encode(source).length > LIMITS.taskFileBytes) {
    throw new Problem(
      `The task file is larger than ${LIMITS.taskFileBytes / 2 ** 20} MB. Split it into smaller files.`,
    );
  }
  const format = formatOf(name, source);
  const { text, spliced } = visibleIn(source, format === 'markdown');
  // Parsing a huge file takes seconds, and its beginning is enough to refuse it.
  const pattern = TASK_START[format];
  const surplus = pattern && [...text.matchAll(pattern)][LIMITS.tasks + 1];
  if (surplus) parse(format, name, text.slice(0, surplus.index));
  return { document: parse(format, name, text), spliced };
}

function parse(format: Format, name: string, text: string): TaskDocument {
  switch (format) {
    case 'folder':
      return openBacklog(text, filesIn(text));
    case 'markdown':
      return isBacklogTask(name, text) ? openBacklog(text, [{ text, start: 0 }]) : openMarkdown(name, text);
    case 'csv':
      return openSheet(text);
    default:
      return openStructured(format, text);
  }
}
