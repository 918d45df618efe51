import type { Project } from '../../core/api/models';
import { overridingKeysOf } from '../agents/billing';
import { locateProject, readProject, saveSettings } from '../projects/project';
import { checkReadiness } from '../projects/readiness';
import { forgetProject, recentProjects, rememberProject } from '../projects/recent';
import { createSample, sampleSettings } from '../projects/sample';
import { api, type Context } from './base';

async function open({ engine, server }: Context, path: string): Promise<Project> {
  const project = await readProject(engine.home, path, await engine.env);
  rememberProject(engine.home, project.path);
  void server.show(project.path);
  return project;
}

export const app = {
  overview: api.app.overview.handler(({ context: { engine } }) => {
    const recent = recentProjects(engine.home);
    const runs = recent.flatMap(({ path }) => engine.runs(path).list().runs);
    return { recent, interrupted: runs.filter((run) => run.status === 'interrupted' && run.resumable) };
  }),
  readiness: api.app.readiness.handler(async ({ context: { engine } }) =>
    checkReadiness(engine.home, await engine.env),
  ),
  overridingKeys: api.app.overridingKeys.handler(async ({ context, input }) =>
    overridingKeysOf(input.agents, await context.engine.env),
  ),
};

export const projects = {
  open: api.projects.open.handler(({ context, input }) => open(context, input.project)),
  read: api.projects.read.handler(async ({ context: { engine }, input }) =>
    readProject(engine.home, input.project, await engine.env),
  ),
  sample: api.projects.sample.handler(async ({ context }) => {
    const { engine } = context;
    const project = await createSample(engine.home, await engine.env);
    saveSettings(engine.home, project, sampleSettings());
    return open(context, project);
  }),
  forget: api.projects.forget.handler(({ context, input }) => forgetProject(context.engine.home, input.project)),
  configure: api.projects.configure.handler(({ context, input: { project, settings } }) => {
    saveSettings(context.engine.home, locateProject(project), settings);
    return open(context, project);
  }),
};
