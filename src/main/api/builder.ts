import { openDraft } from '../flows/builder/open';
import { saveDraft } from '../flows/builder/save';
import { exportTemplate, importTemplate, previewImport } from '../flows/builder/share';
import type { Handlers } from './base';

export const builder: Handlers<'builder'> = {
  open: (engine, { project, kind, name }) => openDraft(engine.runs(project), project, kind, name),
  save: saveDraft,
  export: (_, { project, template, to }) => exportTemplate(project, template, to),
  previewImport: (_, { project, content }) => previewImport(project, content),
  import: (_, { project, content, name, forAllProjects }) => importTemplate(project, content, name, forAllProjects),
};
