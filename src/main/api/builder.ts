import { openDraft } from '../flows/builder/open';
import { saveDraft } from '../flows/builder/save';
import { exportTemplate, importTemplate, previewImport } from '../flows/builder/share';
import { api, inProject } from './base';

export const builder = {
  open: api.builder.open.handler(
    inProject((engine, { project, kind, name }) => openDraft(engine.runs(project), project, kind, name)),
  ),
  save: api.builder.save.handler(inProject(saveDraft)),
  export: api.builder.export.handler(
    inProject((_, { project, template, to }) => exportTemplate(project, template, to)),
  ),
  previewImport: api.builder.previewImport.handler(
    inProject((_, { project, content }) => previewImport(project, content)),
  ),
  import: api.builder.import.handler(
    inProject((_, { project, content, name }) => importTemplate(project, content, name)),
  ),
};
