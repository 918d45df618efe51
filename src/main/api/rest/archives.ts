import * as z from 'zod';
import { inApp } from './apps';
import { at, fileText, OK, ok, open } from './base';

const inArchive = inApp.extend({ timestamp: z.string() });
const summary = z.object({ storyCount: z.int(), taskCount: z.int() });

export const archives = {
  create: open
    .route(at('POST', '/apps/{app}/archive', 'Archive a flow, and reset its trackers and data files'))
    .input(inApp)
    .output(ok.extend({ archivePath: z.string(), timestamp: z.string() }))
    .handler(async ({ context: { api, project }, input }) => {
      const { folder, timestamp } = await api.flows.archive({ project, flow: input.app });
      return { ...OK, archivePath: folder, timestamp };
    }),

  list: open
    .route(at('GET', '/apps/{app}/archives', "List a flow's archives, newest first"))
    .input(inApp)
    .output(z.array(z.object({ timestamp: z.string(), summary, fileCount: z.int() })))
    .handler(({ context: { api, project }, input }) => api.flows.archives({ project, flow: input.app })),

  files: open
    .route(at('GET', '/apps/{app}/archives/{timestamp}/files', "List an archive's files"))
    .input(inArchive)
    .output(z.array(z.object({ path: z.string(), isDirectory: z.boolean() })))
    .handler(({ context: { api, project }, input }) => api.flows.archiveFiles({ ...input, project, flow: input.app })),

  read: open
    .route(at('GET', '/apps/{app}/archives/{timestamp}/files/{+path}', 'Read an archived file'))
    .input(inArchive.extend({ path: z.string() }))
    .output(fileText)
    .handler(({ context: { api, project }, input }) => api.flows.readArchived({ ...input, project, flow: input.app })),
};
