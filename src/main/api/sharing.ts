import { locateProject } from '../projects/project';
import { deleteRun, emptyRunTrash, readStorage, restoreRun } from '../runs/trash';
import { exportRun } from '../sharing/export';
import { openedReplays, openReplay } from '../sharing/open';
import { api, inProject } from './base';

export const sharing = {
  export: api.sharing.export.handler(async ({ context: { engine, server }, input }) => {
    const places = { home: engine.home, env: await engine.env, linearKey: engine.linearKey };
    return exportRun(places, { ...input, project: locateProject(input.project) }, server.token);
  }),
  open: api.sharing.open.handler(({ context, input }) => openReplay(context.engine.home, input.file)),
  opened: api.sharing.opened.handler(({ context }) => openedReplays(context.engine.home)),
};

export const storage = {
  read: api.storage.read.handler(inProject((engine, { project }) => readStorage(engine, project))),
  delete: api.storage.delete.handler(inProject((engine, { project, run }) => deleteRun(engine, project, run))),
  restore: api.storage.restore.handler(inProject((engine, { project, run }) => restoreRun(engine, project, run))),
  emptyTrash: api.storage.emptyTrash.handler(inProject((engine, { project }) => emptyRunTrash(engine, project))),
};
