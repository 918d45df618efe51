import { saveTaskConfig } from '../projects/task-config';
import { readTaskSetup } from '../runs/task-setup';
import { editTaskFile, undoTaskEdit } from '../tasks/edits';
import { findTaskFiles, importTaskFile, taskFileName } from '../tasks/files';
import { resetTasks, runTasks } from '../tasks/graph';
import { previewStamp, previewTasks } from '../tasks/preview';
import { api, inProject } from './base';

export const tasks = {
  find: api.tasks.find.handler(inProject((_, { project, known }) => findTaskFiles(project, known))),
  plan: api.tasks.plan.handler(inProject((studio, input) => previewTasks(studio.runs(input.project), input))),
  stamp: api.tasks.stamp.handler(inProject((studio, input) => previewStamp(studio.runs(input.project), input))),
  edit: api.tasks.edit.handler(
    inProject((studio, input) => {
      editTaskFile(input.project, taskFileName(input.project, input.file), input.edit, input);
      return previewTasks(studio.runs(input.project), input);
    }),
  ),
  undo: api.tasks.undo.handler(
    inProject((studio, input) => {
      undoTaskEdit(input.project, taskFileName(input.project, input.file));
      return previewTasks(studio.runs(input.project), input);
    }),
  ),
  import: api.tasks.import.handler(
    inProject((_, { project, name, content }) => importTaskFile(project, name, content)),
  ),
  setup: api.tasks.setup.handler(
    inProject(async (studio, { project }) => readTaskSetup(studio.home, project, await studio.env)),
  ),
  configure: api.tasks.configure.handler(
    inProject(async (studio, { project, config }) => {
      saveTaskConfig(project, config);
      return readTaskSetup(studio.home, project, await studio.env);
    }),
  ),
  run: api.tasks.run.handler(
    inProject(async (studio, input, { overrides }) => (await runTasks(studio, { ...input, overrides })).id),
  ),
  reset: api.tasks.reset.handler(inProject(resetTasks)),
};
