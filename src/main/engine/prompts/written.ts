// What a try's prompt takes from the person's folder, as that is now.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loopOf, stageOf } from '../../../core/flow/flow';
import { LIMITS } from '../../../core/limits';
import type { RunState } from '../../../core/run/state';
import type { Task } from '../../../core/run/task';
import { inside, readText } from '../../system/files';
import { readLinkedFile } from '../linked-file';
import type { PromptSources } from './prompt';
import { readSkills } from './skills';

export interface Written extends Pick<PromptSources, 'written' | 'linked' | 'skills'> {
  /** The task's own. */
  text: string;
}

export function readWritten({ spec: { project, flow } }: RunState, task: Task): Written {
  const { taskFile, promptFile, prompt: original } = loopOf(flow, task.loop);
  const isEditable = flow.folder && existsSync(join(project, promptFile));
  const written = isEditable ? readText(inside(project, promptFile), LIMITS.promptBytes, promptFile) : original;
  const file = (task.file && readLinkedFile(project, taskFile ?? '', task.file)) || '';
  // Without a task file, the task's file is where its text came from, and may have been edited since.
  const [text, linked] = taskFile ? [task.text, file] : [file || task.text, ''];
  return { written, text, linked, skills: stageOf(flow, task).skills ? readSkills(project).skills : [] };
}
