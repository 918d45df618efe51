import { readWorkflow, resumeWorkflow, savePrompt, startWorkflow } from '../flows/workflow';
import { api, inProject } from './base';

export const workflow = {
  read: api.workflow.read.handler(inProject((engine, { project }) => readWorkflow(engine.runs(project), project))),
  save: api.workflow.save.handler(
    inProject((_, { project, content, version }) => savePrompt(project, content, version)),
  ),
  run: api.workflow.run.handler(
    inProject(async (engine, input, { overrides }) => (await startWorkflow(engine, { ...input, overrides })).id),
  ),
  resume: api.workflow.resume.handler(
    inProject(async (engine, input, { overrides }) => (await resumeWorkflow(engine, { ...input, overrides })).id),
  ),
};
