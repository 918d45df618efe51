import { readWorkflow, resumeWorkflow, savePrompt, startWorkflow } from '../flows/workflow';
import { api, inProject } from './base';

export const workflow = {
  read: api.workflow.read.handler(inProject((studio, { project }) => readWorkflow(studio.runs(project), project))),
  save: api.workflow.save.handler(
    inProject((_, { project, content, version }) => savePrompt(project, content, version)),
  ),
  run: api.workflow.run.handler(
    inProject(async (studio, input, { overrides }) => (await startWorkflow(studio, { ...input, overrides })).id),
  ),
  resume: api.workflow.resume.handler(
    inProject(async (studio, input, { overrides }) => (await resumeWorkflow(studio, { ...input, overrides })).id),
  ),
};
