import { saveTaskConfig } from '../projects/task-config';
import { readTaskSetup } from '../runs/task-setup';
import { editTaskFile, undoTaskEdit } from '../tasks/edits';
import { findTaskFiles, importTaskFile, taskFileName } from '../tasks/files';
import { previewStamp, previewTasks } from '../tasks/preview';
import { resetTasks, runTasks } from '../tasks/sources';
import { type Handlers, starting } from './base';

export const tasks: Handlers<'tasks'> = {
  find: (_, { project, known }) => findTaskFiles(project, known),
  plan: (engine, input) => previewTasks(engine, input),
  stamp: (engine, input) => previewStamp(engine.runs(input.project), input),
  edit: (engine, input) => {
    editTaskFile(input.project, taskFileName(input.project, input.file), input.edit, input);
    return previewTasks(engine, input);
  },
  undo: (engine, input) => {
    undoTaskEdit(input.project, taskFileName(input.project, input.file));
    return previewTasks(engine, input);
  },
  import: (_, { project, name, content }) => importTaskFile(project, name, content),
  setup: async (engine, { project }) => readTaskSetup(engine.home, project, await engine.env),
  configure: async (engine, { project, config }) => {
    saveTaskConfig(project, config);
    return readTaskSetup(engine.home, project, await engine.env);
  },
  run: starting(runTasks),
  reset: resetTasks,
};
