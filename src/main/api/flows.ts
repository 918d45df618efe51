import { Problem } from '../../core/problem';
import { approveCommands, reviewCommands } from '../flows/approval';
import { archiveFiles, archiveFlow, listArchives, readArchived } from '../flows/archives';
import { summariseArchive } from '../flows/archives/summary';
import { addItem, listFlowFolder, readFlowConfig, readLiveFile, saveEdit, setModel } from '../flows/files';
import { createFlow, deleteFlow, flowDetail, listFlows } from '../flows/flows';
import { loadFlow } from '../flows/load';
import { runFlow } from '../flows/runs';
import { cloneTemplate, createTemplate, listTemplates, setTemplatePrompt, templateDetail } from '../flows/templates';
import { deleteTemplate, listTrash, restore } from '../flows/trash';
import { watchFlows } from '../flows/watch';
import { locateProject } from '../projects/project';
import { api, inProject, streamed } from './base';

export const templates = {
  list: api.templates.list.handler(inProject((_, { project }) => listTemplates(project))),
  get: api.templates.get.handler(inProject((_, { project, template }) => templateDetail(project, template))),
  create: api.templates.create.handler(inProject((_, { project, ...draft }) => createTemplate(project, draft))),
  setPrompt: api.templates.setPrompt.handler(
    inProject((_, { project, template, loop, content }) => setTemplatePrompt(project, template, loop, content)),
  ),
  clone: api.templates.clone.handler(
    inProject((_, { project, template, name }) => cloneTemplate(project, template, name)),
  ),
  delete: api.templates.delete.handler(
    inProject(({ home }, { project, template }) => deleteTemplate(home, project, template)),
  ),
};

export const flows = {
  list: api.flows.list.handler(inProject((engine, { project }) => listFlows(engine.runs(project), project))),
  get: api.flows.get.handler(
    inProject((engine, { project, flow }) => flowDetail(engine.home, engine.runs(project), project, flow)),
  ),
  create: api.flows.create.handler(
    inProject((engine, { project, template, name }) => {
      createFlow(project, template, name);
      return flowDetail(engine.home, engine.runs(project), project, name);
    }),
  ),
  delete: api.flows.delete.handler(inProject((engine, { project, flow }) => deleteFlow(engine, project, flow))),
  config: api.flows.config.handler(inProject((_, input) => readFlowConfig(input))),
  folder: api.flows.folder.handler(inProject((_, input) => listFlowFolder(input, input.path))),
  read: api.flows.read.handler(inProject((_, input) => readLiveFile(input, input.path))),
  write: api.flows.write.handler(inProject((_, input) => saveEdit(input, input.path, input.content, input.version))),
  addItem: api.flows.addItem.handler(inProject((_, input) => addItem(input, input.loop, input.title, input.text))),
  setModel: api.flows.setModel.handler(inProject((_, input) => setModel(input, input.loop, input.model))),
  approve: api.flows.approve.handler(
    inProject(({ home }, { project, flow, commands }) => approveCommands(home, project, flow, commands)),
  ),
  run: api.flows.run.handler(
    inProject(async (engine, input, { overrides }) => {
      const { project, flow, skipApproval } = input;
      if (!skipApproval && !reviewCommands(engine.home, project, loadFlow(project, flow).flow).approved)
        throw new Problem('This flow would run commands that you have not seen yet. Look at them first.', 'conflict');
      return (await runFlow(engine, { ...input, overrides })).id;
    }),
  ),
  archive: api.flows.archive.handler(inProject(archiveFlow)),
  archives: api.flows.archives.handler(inProject((_, input) => listArchives(input))),
  summariseArchive: api.flows.summariseArchive.handler(
    inProject((_, input) => summariseArchive(input, input.timestamp)),
  ),
  archiveFiles: api.flows.archiveFiles.handler(inProject((_, input) => archiveFiles(input, input.timestamp))),
  readArchived: api.flows.readArchived.handler(
    inProject((_, input) => readArchived(input, input.timestamp, input.path)),
  ),
  watch: api.flows.watch.handler(({ input, signal }) =>
    streamed(watchFlows(locateProject(input.project), signal), signal),
  ),
};

export const trash = {
  list: api.trash.list.handler(inProject(({ home }, { project }) => listTrash(home, project))),
  restore: api.trash.restore.handler(inProject(({ home }, { project, id }) => restore(home, project, id))),
};
