import { Problem } from '../../problem';
import { graphOf, taskFileOf } from './graph';
import { type Format, formatOf, openDocument } from './open';
import { locate, placeWords } from './places';
import type { ReadOptions, TaskFile } from './types';

const AS_LIST = 'It needs a list named "tasks" or "userStories" whose entries each have a "title".';
const HOW_TO_WRITE: Record<Format, string> = {
  markdown:
    'Write each as "- [ ] Title" or "## TASK-1: Title". Boxes in code and under exit or acceptance criteria are not tasks.',
  yaml: AS_LIST,
  json: AS_LIST,
  jsonl: 'Each line needs an object with a "title", as beads exports it.',
  csv: 'It needs a row of column names, one of them "Summary", "Title" or "Task", and a row for each task below it.',
  folder: 'A folder needs a Markdown file for each task, with "id" and "title" in its front matter, as in Backlog.md.',
};

export function readTasks(name: string, source: string, options: ReadOptions = {}): TaskFile {
  const { document } = openDocument(name, source);
  if (document.entries.length === 0 && !options.allowEmpty) {
    const hint = document.warnings
      .slice(0, 1)
      .map(({ line, message }) => ` ${placeWords(locate(document, line))}: ${message}`);
    throw new Problem(`No tasks found in ${name}. ${howToWriteTasks(name, source)}${hint.join('')}`);
  }
  return taskFileOf(graphOf(document, options), options);
}

export function howToWriteTasks(name: string, source: string): string {
  return HOW_TO_WRITE[formatOf(name, source)];
}
