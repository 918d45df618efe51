import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync as writeAtomically } from 'atomically';
import { type Loop, receivesTasks } from '../../core/flow/flow';
import { readTasks, writeMarks } from '../../core/formats/tasks';
import { filesIn, isFolder } from '../../core/formats/tasks/folder';
import type { ListedStatus, ListedTask } from '../../core/formats/tasks/types';
import { LIMITS } from '../../core/limits';
import type { RunSpec, TaskSpec } from '../../core/run/spec';
import { inside, readText, stagingPath } from '../system/files';
import { isTaskFolder, readTaskFolder } from './task-folder';

/** Of a folder, all its files as one text. */
export function readTaskText(project: string, file: string): string {
  const path = inside(project, file);
  return isTaskFolder(path) ? readTaskFolder(project, file) : readText(path, LIMITS.taskFileBytes, file);
}

/** Empty for a file that is yet to be started. */
export function taskTextOrNone(project: string, file: string): string {
  return existsSync(inside(project, file)) ? readTaskText(project, file) : '';
}

export function writeTaskText(project: string, file: string, text: string): void {
  writeAtomically(inside(project, file), text, { tmpCreate: stagingPath });
}

/** Of a folder, only the files that differ are written. */
export function writeTaskChanges(project: string, file: string, before: string, after: string): void {
  if (after === before) return;
  if (!isFolder(before)) {
    writeTaskText(project, file, after);
    return;
  }
  const texts = new Map(filesIn(before).map(({ name, text }) => [name, text]));
  for (const { name, text } of filesIn(after))
    if (text !== texts.get(name)) writeTaskText(project, join(file, name), text);
}

/** In a flow, a file may be empty until other loops fill it, and what they add has only the order that it states. */
export function readLoopTasks(
  { project, flow, taskOptions }: Pick<RunSpec, 'project' | 'flow' | 'taskOptions'>,
  { key, taskFile = '' }: Loop,
): ListedTask[] {
  const options = flow.folder ? { allowEmpty: true, independent: receivesTasks(flow, key) } : taskOptions;
  const isYetToBeMade = flow.folder && !existsSync(join(project, taskFile));
  return readTasks(taskFile, isYetToBeMade ? '' : readTaskText(project, taskFile), options).tasks;
}

export function taskSpecOf({ id, title, text, waitsFor, file, timeoutMs, status }: ListedTask): TaskSpec {
  return {
    id,
    title,
    text,
    needs: waitsFor,
    file,
    timeoutMs,
    mark: status === 'done' || status === 'skipped' ? status : undefined,
  };
}

/** Sets marks in a task file, and changes nothing else in it. */
export function markTasks(project: string, file: string, marks: ReadonlyMap<string, ListedStatus>): void {
  const text = readTaskText(project, file);
  writeTaskChanges(project, file, text, writeMarks(file, text, marks));
}
