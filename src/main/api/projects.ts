import type { Project } from '../../core/api/models';
import { overridingKeysOf } from '../agents/billing';
import { locateProject, readProject, saveSettings } from '../projects/project';
import { checkReadiness } from '../projects/readiness';
import { forgetProject, recentProjects, rememberProject } from '../projects/recent';
import { createSample, sampleSettings } from '../projects/sample';
import { api, type Context } from './base';

async function open({ studio, server }: Context, path: string): Promise<Project> {
  const project = await readProject(studio.home, path, await studio.env);
  rememberProject(studio.home, project.path);
  void server.show(project.path);
  return project;
}

export const app = {
  overview: api.app.overview.handler(({ context: { studio } }) => {
    const recent = recentProjects(studio.home);
    const runs = recent.flatMap(({ path }) => studio.runs(path).list().runs);
    return { recent, interrupted: runs.filter((run) => run.status === 'interrupted' && run.resumable) };
  }),
  readiness: api.app.readiness.handler(async ({ context: { studio } }) =>
    checkReadiness(studio.home, await studio.env),
  ),
  overridingKeys: api.app.overridingKeys.handler(async ({ context, input }) =>
    overridingKeysOf(input.agents, await context.studio.env),
  ),
};

export const projects = {
  open: api.projects.open.handler(({ context, input }) => open(context, input.project)),
  read: api.projects.read.handler(async ({ context: { studio }, input }) =>
    readProject(studio.home, input.project, await studio.env),
  ),
  sample: api.projects.sample.handler(async ({ context }) => {
    const { studio } = context;
    const project = await createSample(studio.home, await studio.env);
    saveSettings(studio.home, project, sampleSettings());
    return open(context, project);
  }),
  forget: api.projects.forget.handler(({ context, input }) => forgetProject(context.studio.home, input.project)),
  configure: api.projects.configure.handler(({ context, input: { project, settings } }) => {
    saveSettings(context.studio.home, locateProject(project), settings);
    return open(context, project);
  }),
};
