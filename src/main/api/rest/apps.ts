import { basename, posix } from 'node:path';
import * as z from 'zod';
import type { Api } from '../../../core/api/contract';
import type { FlowEntry } from '../../../core/api/flows';
import { findLoop } from '../../../core/flow/find-loop';
import type { Flow, Loop } from '../../../core/flow/flow';
import { nextSteps } from '../../../core/flow/next-steps';
import type { FlowFile } from '../../../core/flow/schema';
import { stageNamesOf } from '../../../core/flow/source';
import { Problem } from '../../../core/problem';
import { anyObject, at, fileText, OK, ok, open, parsedConfig, unbroken } from './base';

export const inApp = z.object({ app: z.string() });
const inLoop = inApp.extend({ loop: z.string() });
const texts = z.array(z.string());

const listedLoop = z.object({
  key: z.string(),
  name: z.string(),
  order: z.number(),
  stages: texts,
  multiAgent: z.boolean(),
  model: z.string().nullable(),
  feeds: texts,
  fed_by: texts,
});

const listed = z.object({
  appName: z.string(),
  appType: z.string(),
  description: z.string(),
  loops: z.array(listedLoop),
  error: z.string().optional(),
});

const status = z.object({
  key: z.string(),
  loop: z.string(),
  stage: z.string(),
  active: z.string(),
  completed: z.int(),
  total: z.int(),
  agents: z
    .array(z.object({ name: z.string(), activeTask: z.string(), stage: z.string(), lastHeartbeat: z.string() }))
    .optional(),
});

function listLoop(flow: Flow, file: FlowFile | undefined, loop: Loop): z.infer<typeof listedLoop> {
  const entry = file?.loops[loop.key];
  const fed = flow.loops.filter((other) => other.fedBy.includes(loop.key)).map((other) => other.key);
  return {
    key: loop.key,
    name: loop.name,
    order: entry?.order ?? 0,
    stages: stageNamesOf(loop),
    multiAgent: entry?.multi_agent?.enabled ?? false,
    model: loop.model ?? null,
    feeds: entry?.feeds ?? fed,
    fed_by: entry?.fed_by ?? loop.fedBy,
  };
}

export function listApps(entries: FlowEntry[], withStatus = false): z.infer<typeof listed>[] {
  return entries.map(({ name, template = 'unknown', flow, file, status, problem }) => ({
    appName: name,
    appType: template,
    description: flow?.description ?? '',
    loops:
      flow?.loops.map((loop, at) => ({ ...listLoop(flow, file, loop), ...(withStatus && { status: status[at] }) })) ??
      [],
    error: problem,
  }));
}

/** One of a loop's files, as the contract names it. */
async function fileOf(
  { api, project }: { api: Api; project: string },
  { app, loop }: z.infer<typeof inLoop>,
  which: 'prompt' | 'tracker',
): Promise<{ project: string; flow: string; path: string }> {
  const entry = await api.flows.get({ project, flow: app });
  const { key } = findLoop(unbroken(entry), loop);
  const path = entry.file?.loops[key]?.[which];
  if (!path) throw new Problem(`The loop "${loop}" has no tracker.`, 'not-found');
  return { project, flow: app, path: posix.join('.', path) };
}

export const apps = {
  context: open
    .route(at('GET', '/context', 'Tell which project is served'))
    .output(z.object({ cwd: z.string(), projectName: z.string(), port: z.int() }))
    .handler(({ context: { project, port } }) => ({ cwd: project, projectName: basename(project), port })),

  list: open
    .route(at('GET', '/apps', 'List the flows'))
    .output(z.array(listed))
    .handler(async ({ context: { api, project } }) => listApps(await api.flows.list({ project }))),

  create: open
    .route(at('POST', '/apps', 'Create a flow from a template', 201))
    .input(z.object({ template: z.string(), name: z.string() }))
    .output(ok.extend({ appName: z.string(), warning: z.string().nullable(), commands: texts }))
    .handler(async ({ context: { api, project }, input }) => {
      const { obstacle, notices } = await api.projects.read({ project });
      const commands = nextSteps(unbroken(await api.flows.create({ ...input, project })));
      return { ...OK, appName: input.name, warning: obstacle ?? notices[0] ?? null, commands };
    }),

  delete: open
    .route(at('DELETE', '/apps/{app}', 'Move a flow to the trash'))
    .input(inApp)
    .output(ok.extend({ appName: z.string() }))
    .handler(async ({ context: { api, project }, input }) => ({
      ...OK,
      appName: (await api.flows.delete({ project, flow: input.app })).name,
    })),

  status: open
    .route(at('GET', '/apps/{app}/status', 'Tell how far each loop has come'))
    .input(inApp)
    .output(z.array(status))
    .handler(async ({ context: { api, project }, input }) => {
      const entry = await api.flows.get({ project, flow: input.app });
      unbroken(entry);
      return entry.status;
    }),

  config: open
    .route(at('GET', '/apps/{app}/config', "Read a flow's config, with its text as _rawYaml"))
    .input(inApp)
    .output(anyObject)
    .handler(async ({ context: { api, project }, input }) => {
      const config = await api.flows.config({ project, flow: input.app });
      return { ...parsedConfig(config), _rawYaml: config.text };
    }),

  setModel: open
    .route(at('PUT', '/apps/{app}/config/model', "Set a loop's model, or remove it with null"))
    .input(inLoop.extend({ model: z.string().trim().max(200).nullable() }))
    .output(ok.extend({ loop: z.string(), model: z.string().nullable() }))
    .handler(async ({ context: { api, project }, input: { app, loop, model } }) => {
      await api.flows.setModel({ project, flow: app, loop, model });
      return { ...OK, loop, model: model || null };
    }),

  prompt: open
    .route(at('GET', '/apps/{app}/loops/{loop}/prompt', "Read a loop's prompt"))
    .input(inLoop)
    .output(fileText)
    .handler(async ({ context, input }) => context.api.flows.read(await fileOf(context, input, 'prompt'))),

  savePrompt: open
    .route(at('PUT', '/apps/{app}/loops/{loop}/prompt', "Replace a loop's prompt"))
    .input(inLoop.extend({ content: z.string() }))
    .output(ok)
    .handler(async ({ context, input }) => {
      await context.api.flows.write({ ...(await fileOf(context, input, 'prompt')), content: input.content });
      return OK;
    }),

  tracker: open
    .route(at('GET', '/apps/{app}/loops/{loop}/tracker', "Read a loop's tracker"))
    .input(inLoop)
    .output(fileText)
    .handler(async ({ context, input }) => context.api.flows.read(await fileOf(context, input, 'tracker'))),

  files: open
    .route(at('GET', '/apps/{app}/loops/{loop}/files', "List a loop's folder"))
    .input(inLoop)
    .output(z.object({ files: z.array(z.object({ name: z.string(), isDirectory: z.boolean() })) }))
    .handler(async ({ context, input }) => {
      const prompt = await fileOf(context, input, 'prompt');
      const entries = await context.api.flows.folder({ ...prompt, path: posix.dirname(prompt.path) });
      return { files: entries.map(({ path, isDirectory }) => ({ name: path, isDirectory })) };
    }),
};
