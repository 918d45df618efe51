// Marks are uncommitted, so a stash or a switch of branch takes them out of the task file without anybody meaning that.

import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readTasks } from '../../core/formats/tasks';
import { joinFiles } from '../../core/formats/tasks/folder';
import type { Task } from '../../core/run/task';
import { readTaskText } from '../engine/task-file';
import { isTaskFolder } from '../engine/task-folder';
import { attempt } from '../system/attempt';
import { textAt } from '../system/git/commits';
import { tipsSince } from '../system/git/put-away';
import { wasWrittenByGit } from '../system/git/refs';
import { projectCheckout, type RunContext } from '../workspace/places';

/** Git writes the files first and its log last. */
const LOGGING_MS = 1000;

/** Those of these tasks, whose marks were just found missing from the file, that git cannot have taken them from. */
export async function clearedByHand(context: RunContext, file: string, tasks: Task[]): Promise<Task[]> {
  const { project, repository } = context.state.spec;
  if (!repository || tasks.length === 0) return tasks;
  if (!isTaskFolder(join(project, file))) return clearedIn(context, repository.prefix, file, tasks);
  const parts = new Map(readTasks(file, readTaskText(project, file)).tasks.map(({ id, part }) => [id, part]));
  const cleared: Task[] = [];
  for (const task of tasks)
    cleared.push(...(await clearedIn(context, repository.prefix, file, [task], parts.get(task.id))));
  return cleared;
}

/** `part` is the tasks' file, if the task file is a folder. */
async function clearedIn(context: RunContext, prefix: string, file: string, tasks: Task[], part = ''): Promise<Task[]> {
  const { spec, startedAt } = context.state;
  const project = projectCheckout(context);
  const writtenAt = statSync(join(spec.project, file, part), { throwIfNoEntry: false })?.mtimeMs;
  if (writtenAt === undefined || (await wasWrittenByGit(project, writtenAt))) return [];
  await sleep(Math.max(0, Math.min(LOGGING_MS, writtenAt + LOGGING_MS - Date.now())));
  if (await wasWrittenByGit(project, writtenAt)) return [];

  // The file has been written since, by an editor or by a stash that was applied.
  const path = posix.join(prefix, file, part);
  const marksAt = async (commit: string): Promise<string[]> => {
    const text = (await textAt(project, commit, path)) ?? '';
    const listed = attempt(() => readTasks(file, part ? joinFiles([{ name: part, text }]) : text, spec.taskOptions));
    return listed?.tasks.map(({ id, status }) => `${status} ${id}`) ?? [];
  };
  const committed = new Set(await marksAt('HEAD'));
  const stowed = new Set((await Promise.all((await tipsSince(project, startedAt)).map(marksAt))).flat());
  return tasks.filter(({ id, status }) => committed.has(`${status} ${id}`) || !stowed.has(`${status} ${id}`));
}
