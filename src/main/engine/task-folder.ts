// Backlog.md keeps a file for each task, so a run's task file may be a folder.
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { joinFiles, SEPARATOR } from '../../core/formats/tasks/folder';
import { LIMITS } from '../../core/limits';
import { Problem } from '../../core/problem';
import { attempt } from '../system/attempt';
import { causeOf, inside, readText, sizeOf, stampOf } from '../system/files';

const byNumber = new Intl.Collator('en', { numeric: true }).compare;

export function isTaskFolder(path: string): boolean {
  // If it cannot be looked at, reading it as a file puts the cause in words.
  return attempt(() => statSync(path).isDirectory()) ?? false;
}

function namesIn(path: string): string[] {
  return readdirSync(path, { withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && /^[^.].*\.md$/i.test(entry.name))
    .map(({ name }) => name);
}

export function readTaskFolder(project: string, folder: string): string {
  const path = inside(project, folder);
  // An agent's changes to the task folder are dropped.
  if (path === realpathSync(project))
    throw new Problem('Choose the folder that holds the tasks, not the whole project.');
  let names: string[];
  try {
    names = namesIn(path);
  } catch (error) {
    throw new Problem(`Cannot read ${folder}: ${causeOf(error)}.`);
  }
  if (names.length > LIMITS.tasks) {
    throw new Problem(`${folder} has more than ${LIMITS.tasks.toLocaleString('en')} tasks. Move some out of it.`);
  }
  if (names.reduce((sum, name) => sum + sizeOf(join(path, name)), 0) > LIMITS.taskFileBytes) {
    throw new Problem(`The files in ${folder} are larger than the limit of ${LIMITS.taskFileBytes / 2 ** 20} MB.`);
  }
  return joinFiles(
    names.sort(byNumber).map((name) => {
      const file = posix.join(folder, name);
      const text = readText(inside(project, file), LIMITS.taskFileBytes, file);
      if (text.includes(SEPARATOR)) throw new Problem(`Cannot read ${file}: it is not UTF-8 text. Save it as UTF-8.`);
      return { name, text };
    }),
  );
}

/** Differs whenever the task file, or any file of the task folder, has changed. */
export function taskStampOf(path: string): string {
  if (!isTaskFolder(path)) return stampOf(path);
  const stamps = attempt(() => ['', ...namesIn(path)].map((name) => stampOf(join(path, name))));
  return stamps?.join('/') ?? 'unreadable';
}
