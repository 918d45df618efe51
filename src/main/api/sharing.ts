import { deleteRun, emptyRunTrash, readStorage, restoreRun } from '../runs/trash';
import { openedReplays, openReplay } from '../sharing/open';
import type { Handlers } from './base';

export const sharing: Handlers<'sharing'> = {
  export: async (_, input, { engine: { home, env, linearKey }, server }) =>
    (await import('../sharing/export')).exportRun({ home, env: await env, linearKey }, input, server.token),
  open: ({ home }, { file }) => openReplay(home, file),
  opened: ({ home }) => openedReplays(home),
};

export const storage: Handlers<'storage'> = {
  read: (engine, { project }) => readStorage(engine, project),
  delete: (engine, { project, run }) => deleteRun(engine, project, run),
  restore: (engine, { project, run }) => restoreRun(engine, project, run),
  emptyTrash: (engine, { project }) => emptyRunTrash(engine, project),
};
