import { join } from 'node:path';
import type { TaskPreview } from '../../core/api/models';
import { howToWriteTasks } from '../../core/formats/tasks';
import { filesIn, isFolder } from '../../core/formats/tasks/folder';
import { issueQueryOf } from '../../core/formats/tasks/issues/query';
import { withoutColours } from '../../core/formats/tasks/visible';
import { taskTextOrNone } from '../engine/task-file';
import { taskStampOf } from '../engine/task-folder';
import { taskConfigStamp } from '../projects/task-config';
import type { Engine } from '../runs/engine';
import type { RunStore } from '../runs/store';
import { canUndoTaskEdit } from './edits';
import { taskFileName } from './files';
import { type TasksRequest, unfinishedRun } from './graph';
import { noIssueWords } from './issues/plan';
import { planTasks } from './sources';

const SOURCE_LENGTH = 300;

export async function previewTasks(engine: Engine, request: TasksRequest): Promise<TaskPreview> {
  const plan = await planTasks(engine, { allowEmpty: true, ...request }, true);
  const query = issueQueryOf(plan.file);
  if (query) {
    const warnings = plan.warnings.map((warning) => ({ ...warning, source: '' }));
    const advice = warnings.length ? 'The warnings say why its issues are left out.' : noIssueWords(query);
    return { ...plan, warnings, advice: plan.tasks.length ? undefined : advice, canUndo: false };
  }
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
  const own = issueQueryOf(file) ? '' : taskStampOf(join(project, file));
  return [own, taskConfigStamp(project), run?.id, run?.status, run?.settled].join('/');
}
