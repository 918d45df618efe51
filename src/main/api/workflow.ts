import { readWorkflow, resumeWorkflow, savePrompt, startWorkflow } from '../flows/workflow';
import { type Handlers, starting } from './base';

export const workflow: Handlers<'workflow'> = {
  read: (engine, { project }) => readWorkflow(engine.runs(project), project),
  save: (_, { project, content, version }) => savePrompt(project, content, version),
  run: starting(startWorkflow),
  resume: starting(resumeWorkflow),
};
