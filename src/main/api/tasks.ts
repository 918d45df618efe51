import { saveTaskConfig } from '../projects/task-config';
import { readTaskSetup } from '../runs/task-setup';
import { editTaskFile, undoTaskEdit } from '../tasks/edits';
import { findTaskFiles, importTaskFile, taskFileName } from '../tasks/files';
import { resetTasks, runTasks } from '../tasks/graph';
import { previewStamp, previewTasks } from '../tasks/preview';
import { api, inProject, starting } from './base';

export const tasks = {
  find: api.tasks.find.handler(inProject((_, { project, known }) => findTaskFiles(project, known))),
  plan: api.tasks.plan.handler(inProject((engine, input) => previewTasks(engine.runs(input.project), input))),
  stamp: api.tasks.stamp.handler(inProject((engine, input) => previewStamp(engine.runs(input.project), input))),
  edit: api.tasks.edit.handler(
    inProject((engine, input) => {
      editTaskFile(input.project, taskFileName(input.project, input.file), input.edit, input);
      return previewTasks(engine.runs(input.project), input);
    }),
  ),
  undo: api.tasks.undo.handler(
    inProject((engine, input) => {
      undoTaskEdit(input.project, taskFileName(input.project, input.file));
      return previewTasks(engine.runs(input.project), input);
    }),
  ),
  import: api.tasks.import.handler(
    inProject((_, { project, name, content }) => importTaskFile(project, name, content)),
  ),
  setup: api.tasks.setup.handler(
    inProject(async (engine, { project }) => readTaskSetup(engine.home, project, await engine.env)),
  ),
  configure: api.tasks.configure.handler(
    inProject(async (engine, { project, config }) => {
      saveTaskConfig(project, config);
      return readTaskSetup(engine.home, project, await engine.env);
    }),
  ),
  run: api.tasks.run.handler(starting(runTasks)),
  reset: api.tasks.reset.handler(inProject(resetTasks)),
};
