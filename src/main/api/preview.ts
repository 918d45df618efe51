import { openPreview, previewOf } from '../preview';
import { addPermits } from '../projects/project';
import type { Handlers } from './base';

export const preview: Handlers<'preview'> = {
  open: (engine, { project, run }, { signal }) => openPreview(engine, project, run, signal),
  show: (_, input) => previewOf(input.preview).show(input.side),
  restart: (_, input) => previewOf(input.preview).restart(),
  allow: ({ home }, input) => {
    const open = previewOf(input.preview);
    addPermits(home, input.project, [input.permit]);
    open.restart();
  },
  setCommand: (_, input) => previewOf(input.preview).setCommand(input.command),
};
