import { locateProject } from '../projects/project';
import { deleteRun, emptyRunTrash, readStorage, restoreRun } from '../runs/trash';
import { exportRun } from '../sharing/export';
import { openedReplays, openReplay } from '../sharing/open';
import { api, inProject } from './base';

export const sharing = {
  export: api.sharing.export.handler(async ({ context: { studio, server }, input }) => {
    const places = { home: studio.home, env: await studio.env, linearKey: studio.linearKey };
    return exportRun(places, { ...input, project: locateProject(input.project) }, server.token);
  }),
  open: api.sharing.open.handler(({ context, input }) => openReplay(context.studio.home, input.file)),
  opened: api.sharing.opened.handler(({ context }) => openedReplays(context.studio.home)),
};

export const storage = {
  read: api.storage.read.handler(inProject((studio, { project }) => readStorage(studio, project))),
  delete: api.storage.delete.handler(inProject((studio, { project, run }) => deleteRun(studio, project, run))),
  restore: api.storage.restore.handler(inProject((studio, { project, run }) => restoreRun(studio, project, run))),
  emptyTrash: api.storage.emptyTrash.handler(inProject((studio, { project }) => emptyRunTrash(studio, project))),
};
