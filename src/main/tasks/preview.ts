import { join } from 'node:path';
import type { TaskPreview } from '../../core/api/models';
import { howToWriteTasks } from '../../core/formats/tasks';
import { filesIn, isFolder } from '../../core/formats/tasks/folder';
import { withoutColours } from '../../core/formats/tasks/visible';
import { taskTextOrNone } from '../engine/task-file';
import { taskStampOf } from '../engine/task-folder';
import { taskConfigStamp } from '../projects/task-config';
import type { RunStore } from '../runs/store';
import { canUndoTaskEdit } from './edits';
import { taskFileName } from './files';
import { planTasks, type TasksRequest, unfinishedRun } from './graph';

const SOURCE_LENGTH = 300;

export function previewTasks(runs: RunStore, request: TasksRequest): TaskPreview {
  const plan = planTasks(runs, { allowEmpty: true, ...request });
  const text = taskTextOrNone(request.project, plan.file);
  const parts = isFolder(text) ? filesIn(text) : [{ name: undefined, text }];
  const lines = new Map(parts.map((part) => [part.name, part.text.split(/\r\n?|\n/)]));
  const canUndo = canUndoTaskEdit(request.project, plan.file, text);
  return {
    ...plan,
    warnings: plan.warnings.map((warning) => ({
      ...warning,
      source: withoutColours(lines.get(warning.part)?.[warning.line - 1] ?? '')
        .trim()
        .slice(0, SOURCE_LENGTH),
    })),
    advice:
      plan.tasks.length === 0 && (text.trim() || plan.readOnly) && !canUndo
        ? howToWriteTasks(plan.file, text)
        : undefined,
    canUndo,
  };
}

export function previewStamp(runs: RunStore, { project, file: path }: TasksRequest): string {
  const file = taskFileName(project, path);
  const run = unfinishedRun(runs, file);
  return [taskStampOf(join(project, file)), taskConfigStamp(project), run?.id, run?.status, run?.settled].join('/');
}
