import { editTasks } from '../../core/formats/tasks';
import { issueQueryOf } from '../../core/formats/tasks/issues/query';
import type { ReadOptions, TaskEdit } from '../../core/formats/tasks/types';
import { Problem } from '../../core/problem';
import { taskTextOrNone } from '../engine/task-file';
import { limitScreenshots } from '../projects/screenshots';
import { inside } from '../system/files';
import { save } from '../system/stored';

const UNDO_DEPTH = 30;

/** The texts that the file edited last has had, oldest first. The last is the one that was saved. */
let history: { path: string; texts: string[] } | undefined;

/** What can be gone back to is void once anything else has written the file. */
function textsUpTo(path: string, text: string): string[] {
  return history?.path === path && history.texts.at(-1) === text ? history.texts : [text];
}

export function editTaskFile(project: string, file: string, edit: TaskEdit, options: ReadOptions): void {
  if (issueQueryOf(file)) throw new Problem('These tasks are issues. Change them in their tracker.');
  if ('text' in edit) limitScreenshots(edit.text ?? '');
  const path = inside(project, file);
  const before = taskTextOrNone(project, file);
  const after = editTasks(file, before, edit, options);
  if (after === before) return;
  save(path, after);
  history = { path, texts: [...textsUpTo(path, before).slice(-UNDO_DEPTH), after] };
}

export function canUndoTaskEdit(project: string, file: string, text: string): boolean {
  return textsUpTo(inside(project, file), text).length > 1;
}

export function undoTaskEdit(project: string, file: string): void {
  if (issueQueryOf(file)) throw new Problem('These tasks are issues, so there is no edit to undo.', 'conflict');
  const path = inside(project, file);
  const texts = textsUpTo(path, taskTextOrNone(project, file)).slice(0, -1);
  const before = texts.at(-1);
  if (before === undefined) throw new Problem(`${file} has changed since, so that edit cannot be undone.`, 'conflict');
  save(path, before);
  history = { path, texts };
}
