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
import type { Handlers } from './base';

export const templates: Handlers<'templates'> = {
  list: (_, { project }) => listTemplates(project),
  get: (_, { project, template }) => templateDetail(project, template),
  create: (_, { project, ...draft }) => createTemplate(project, draft),
  setPrompt: (_, { project, template, loop, content }) => setTemplatePrompt(project, template, loop, content),
  clone: (_, { project, template, name, forAllProjects }) => cloneTemplate(project, template, name, forAllProjects),
  delete: ({ home }, { project, template }) => deleteTemplate(home, project, template),
};

export const flows: Handlers<'flows'> = {
  list: (engine, { project }) => listFlows(engine.runs(project), project),
  get: (engine, { project, flow }) => flowDetail(engine.home, engine.runs(project), project, flow),
  create: (engine, { project, template, name }) => {
    createFlow(project, template, name);
    return flowDetail(engine.home, engine.runs(project), project, name);
  },
  delete: (engine, { project, flow }) => deleteFlow(engine, project, flow),
  config: (_, input) => readFlowConfig(input),
  folder: (_, input) => listFlowFolder(input, input.path),
  read: (_, input) => readLiveFile(input, input.path),
  write: (_, input) => saveEdit(input, input.path, input.content, input.version),
  addItem: (_, input) => addItem(input, input.loop, input.title, input.text),
  setModel: (_, input) => setModel(input, input.loop, input.model),
  approve: ({ home }, { project, flow, commands }) => approveCommands(home, project, flow, commands),
  run: async (engine, input, { overrides }) => {
    const { project, flow, skipApproval } = input;
    if (!skipApproval && !reviewCommands(engine.home, project, loadFlow(project, flow).flow).approved)
      throw new Problem('This flow would run commands that you have not seen yet. Look at them first.', 'conflict');
    return (await runFlow(engine, { ...input, overrides })).id;
  },
  archive: archiveFlow,
  archives: (_, input) => listArchives(input),
  summariseArchive: (_, input) => summariseArchive(input, input.timestamp),
  archiveFiles: (_, input) => archiveFiles(input, input.timestamp),
  readArchived: (_, input) => readArchived(input, input.timestamp, input.path),
  watch: (_, { project }, { signal }) => watchFlows(project, signal),
};

export const trash: Handlers<'trash'> = {
  list: ({ home }, { project }) => listTrash(home, project),
  restore: ({ home }, { project, id }) => restore(home, project, id),
};
