import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { basename, extname, join, posix } from 'node:path';
import { readTasks } from '../../core/formats/tasks';
import { issueQueryOf, queryName } from '../../core/formats/tasks/issues/query';
import type { ReadOptions, TaskFile, TaskWarning } from '../../core/formats/tasks/types';
import { messageOf, Problem } from '../../core/problem';
import { readLinkedFile } from '../engine/linked-file';
import { readTaskText, taskTextOrNone } from '../engine/task-file';
import { isTaskFolder } from '../engine/task-folder';
import { inside, relativeWithin, sizeOf } from '../system/files';
import { save } from '../system/stored';

const LIKELY_NAME =
  /^((.*tasks?|todo|prd|(fix|implementation)[_-]plan|plan)\.(md|markdown|ya?ml|json)|sprint[_-]status\.ya?ml|(issues|beads|.*tasks)\.jsonl|.*(jira|task|todo|backlog|issues|stories).*\.[ct]sv)$/i;
const LIKELY_FOLDER =
  /^(tasks|subtasks|specs?|docs|plans?|\.ralph|\.taskmaster|\.kiro|\.beads|[._]bmad-(output|ephemeral))$/i;
const BACKLOG = /^\.?backlog$/i;
const SEARCH_DEPTH = 3;
const SEARCH_COUNT = 50;

/** A tracker's name, or a task file's from the project's folder. Backlog.md's own folder stands for the tasks in it. */
export function taskFileName(project: string, file: string): string {
  const query = issueQueryOf(file);
  if (query) return queryName(query);
  const name = relativeWithin(project, inside(project, file)) ?? file;
  if (issueQueryOf(name)) return `./${name}`;
  return BACKLOG.test(posix.basename(name)) && isTaskFolder(join(project, name, 'tasks')) ? `${name}/tasks` : name;
}

export function readTaskFile(project: string, file: string, options: ReadOptions): TaskFile {
  const read = readTasks(file, (options.allowEmpty ? taskTextOrNone : readTaskText)(project, file), options);
  const brokenLinks = read.tasks.flatMap(({ file: link, line, status }): TaskWarning[] => {
    try {
      const isMissing = link && status !== 'done' && readLinkedFile(project, file, link) === undefined;
      return isMissing
        ? [{ line, message: `The linked file ${link} does not exist, so the agent gets only this line.` }]
        : [];
    } catch (error) {
      return [{ line, message: messageOf(error) }];
    }
  });
  if (brokenLinks.length === 0) return read;
  return { ...read, warnings: [...read.warnings, ...brokenLinks].sort((a, b) => a.line - b.line) };
}

/** Saves a task file from elsewhere under a name that is free, unless the same text is there already. */
export function importTaskFile(project: string, name: string, content: string): string {
  if (/[\0\uFFFD]/.test(content)) throw new Problem(`Cannot read ${name}: it is not UTF-8 text. Save it as UTF-8.`);
  readTasks(name, content);
  const extension = extname(name);
  const nameFor = (count: number): string => `${basename(name, extension)}${count > 1 ? `-${count}` : ''}${extension}`;
  let count = 1;
  for (; existsSync(join(project, nameFor(count))); count += 1) {
    const path = join(project, nameFor(count));
    const isSame = lstatSync(path).isFile() && sizeOf(path) === Buffer.byteLength(content);
    if (isSame && readFileSync(path, 'utf8') === content) return nameFor(count);
  }
  save(inside(project, nameFor(count)), content);
  return nameFor(count);
}

/** Files with a task file's name, in the places where people keep them, that do hold tasks. `known` may have any name. */
export function findTaskFiles(project: string, known: string[] = []): string[] {
  const search = (folder: string, depth: number): string[] =>
    readdirSync(join(project, folder), { withFileTypes: true }).flatMap((entry) => {
      const path = posix.join(folder, entry.name);
      if (BACKLOG.test(entry.name) && isTaskFolder(join(project, path, 'tasks'))) return [`${path}/tasks`];
      if (entry.isDirectory())
        return depth < SEARCH_DEPTH && (depth > 0 || LIKELY_FOLDER.test(entry.name)) ? search(path, depth + 1) : [];
      return LIKELY_NAME.test(entry.name) || /^tasks\/(.+\/)?(readme|objective)\.md$/i.test(path) ? [path] : [];
    });
  const holdsTasks = (file: string): boolean => {
    if (issueQueryOf(file)) return true;
    try {
      return readTasks(file, readTaskText(project, file)).tasks.length > 0;
    } catch (error) {
      if (error instanceof Problem) return false;
      throw error;
    }
  };
  const depthOf = (path: string): number => path.split('/').length;
  const likely = search('', 0).sort((a, b) => depthOf(a) - depthOf(b));
  return [...new Set([...known, ...likely])].slice(0, SEARCH_COUNT).filter(holdsTasks);
}
