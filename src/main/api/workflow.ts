import { readWorkflow, resumeWorkflow, savePrompt, startWorkflow } from '../flows/workflow';
import { api, inProject, starting } from './base';

export const workflow = {
  read: api.workflow.read.handler(inProject((engine, { project }) => readWorkflow(engine.runs(project), project))),
  save: api.workflow.save.handler(
    inProject((_, { project, content, version }) => savePrompt(project, content, version)),
  ),
  run: api.workflow.run.handler(starting(startWorkflow)),
  resume: api.workflow.resume.handler(starting(resumeWorkflow)),
};
