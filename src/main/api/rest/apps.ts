import { basename, dirname } from 'node:path';
import * as z from 'zod';
import type { Flow, Loop } from '../../../core/flow/flow';
import { orProblem, Problem } from '../../../core/problem';
import { readFlowFile, setModel, writeFlowFile } from '../../flows/files';
import { createFlow, deleteFlow, nextSteps } from '../../flows/flows';
import {
  configLabel,
  findLoop,
  flowNames,
  type LoadedFlow,
  loadFlow,
  locateFlow,
  pathInFlow,
  readConfig,
} from '../../flows/load';
import { statusOf } from '../../flows/status';
import { readProject } from '../../projects/project';
import { inside } from '../../system/files';
import { entriesIn } from '../../system/folders';
import { anyObject, at, fileText, OK, ok, open, parsedConfig } from './base';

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

function listLoop({ flow, file }: LoadedFlow, loop: Loop): z.infer<typeof listedLoop> {
  const entry = file.loops[loop.key];
  const fed = flow.loops.filter((other) => other.fedBy.includes(loop.key)).map((other) => other.key);
  return {
    key: loop.key,
    name: loop.name,
    order: entry?.order ?? 0,
    stages: loop.classic?.stageNames ?? loop.stages.map((stage) => stage.name),
    multiAgent: entry?.multi_agent?.enabled ?? false,
    model: loop.model ?? null,
    feeds: entry?.feeds ?? fed,
    fed_by: entry?.fed_by ?? loop.fedBy,
  };
}

function listApps(project: string, more?: (flow: Flow, loop: Loop) => object): z.infer<typeof listed>[] {
  return flowNames(project).map((appName) => {
    const { loaded, problem } = orProblem(() => ({ loaded: loadFlow(project, appName) }));
    return {
      appName,
      appType: loaded?.file.name ?? 'unknown',
      description: loaded?.flow.description ?? '',
      loops: loaded?.flow.loops.map((loop) => ({ ...listLoop(loaded, loop), ...more?.(loaded.flow, loop) })) ?? [],
      error: problem,
    };
  });
}

export function appsWithStatus(project: string): object[] {
  return listApps(project, (flow, loop) => ({ status: statusOf(project, flow, loop) }));
}

/** One of a loop's files, from the flow's folder. */
function pathOf(project: string, input: z.infer<typeof inLoop>, which: 'promptFile' | 'tracker'): string {
  const { flow } = loadFlow(project, input.app);
  const path = findLoop(flow, input.loop)[which];
  if (!path) throw new Problem(`The loop "${input.loop}" has no tracker.`, 'not-found');
  return pathInFlow(flow, path);
}

export const apps = {
  context: open
    .route(at('GET', '/context', 'Tell which project is served'))
    .output(z.object({ cwd: z.string(), projectName: z.string(), port: z.int() }))
    .handler(({ context: { project, server } }) => ({
      cwd: project,
      projectName: basename(project),
      port: Number(server.state.url?.split(':').at(-1)),
    })),

  list: open
    .route(at('GET', '/apps', 'List the flows'))
    .output(z.array(listed))
    .handler(({ context }) => listApps(context.project)),

  create: open
    .route(at('POST', '/apps', 'Create a flow from a template', 201))
    .input(z.object({ template: z.string(), name: z.string() }))
    .output(ok.extend({ appName: z.string(), warning: z.string().nullable(), commands: texts }))
    .handler(async ({ context: { studio, project }, input: { template, name } }) => {
      const { obstacle, notices } = await readProject(studio.home, project, await studio.env);
      createFlow(project, template, name);
      const commands = nextSteps(loadFlow(project, name).flow);
      return { ...OK, appName: name, warning: obstacle ?? notices[0] ?? null, commands };
    }),

  delete: open
    .route(at('DELETE', '/apps/{app}', 'Move a flow to the trash'))
    .input(inApp)
    .output(ok.extend({ appName: z.string() }))
    .handler(async ({ context: { studio, project }, input }) => ({
      ...OK,
      appName: (await deleteFlow(studio, project, input.app)).name,
    })),

  status: open
    .route(at('GET', '/apps/{app}/status', 'Tell how far each loop has come'))
    .input(inApp)
    .output(z.array(status))
    .handler(({ context: { project }, input }) => {
      const { flow } = loadFlow(project, input.app);
      return flow.loops.map((loop) => statusOf(project, flow, loop));
    }),

  config: open
    .route(at('GET', '/apps/{app}/config', "Read a flow's config, with its text as _rawYaml"))
    .input(inApp)
    .output(anyObject)
    .handler(({ context, input: { app } }) => {
      const source = readConfig(locateFlow(context.project, app), configLabel(app));
      return { ...parsedConfig(configLabel(app), source), _rawYaml: source };
    }),

  setModel: open
    .route(at('PUT', '/apps/{app}/config/model', "Set a loop's model, or remove it with null"))
    .input(inLoop.extend({ model: z.string().trim().max(200).nullable() }))
    .output(ok.extend({ loop: z.string(), model: z.string().nullable() }))
    .handler(({ context: { project }, input: { app, loop, model } }) => {
      setModel({ project, flow: app }, loop, model);
      return { ...OK, loop, model: model || null };
    }),

  prompt: open
    .route(at('GET', '/apps/{app}/loops/{loop}/prompt', "Read a loop's prompt"))
    .input(inLoop)
    .output(fileText)
    .handler(({ context: { project }, input }) =>
      readFlowFile({ project, flow: input.app }, pathOf(project, input, 'promptFile')),
    ),

  savePrompt: open
    .route(at('PUT', '/apps/{app}/loops/{loop}/prompt', "Replace a loop's prompt"))
    .input(inLoop.extend({ content: z.string() }))
    .output(ok)
    .handler(({ context: { project }, input }) => {
      writeFlowFile({ project, flow: input.app }, pathOf(project, input, 'promptFile'), input.content);
      return OK;
    }),

  tracker: open
    .route(at('GET', '/apps/{app}/loops/{loop}/tracker', "Read a loop's tracker"))
    .input(inLoop)
    .output(fileText)
    .handler(({ context: { project }, input }) =>
      readFlowFile({ project, flow: input.app }, pathOf(project, input, 'tracker')),
    ),

  files: open
    .route(at('GET', '/apps/{app}/loops/{loop}/files', "List a loop's folder"))
    .input(inLoop)
    .output(z.object({ files: z.array(z.object({ name: z.string(), isDirectory: z.boolean() })) }))
    .handler(({ context: { project }, input }) => {
      const folder = inside(locateFlow(project, input.app), dirname(pathOf(project, input, 'promptFile')));
      return { files: entriesIn(folder).map(({ path, isDirectory }) => ({ name: path, isDirectory })) };
    }),
};
