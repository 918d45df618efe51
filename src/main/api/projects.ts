import type { Project } from '../../core/api/models';
import { overridingKeysOf } from '../agents/billing';
import { tidyGroups } from '../flows/best/pick';
import { createProject, usualPlace } from '../projects/new-project';
import { locateProject, readProject, saveSettings } from '../projects/project';
import { checkReadiness } from '../projects/readiness';
import { forgetProject, recentProjects, rememberProject } from '../projects/recent';
import { createSample, sampleSettings } from '../projects/sample';
import type { Context, Handlers } from './base';

async function open({ engine, server }: Context, path: string): Promise<Project> {
  const project = await readProject(engine.home, path, await engine.env);
  rememberProject(engine.home, project.path);
  void server.show(project.path);
  return project;
}

export const app: Handlers<'app'> = {
  overview: (engine) => {
    const recent = recentProjects(engine.home);
    const runs = recent.flatMap(({ path }) => engine.runs(path).list().runs);
    tidyGroups(engine, runs);
    return { recent, interrupted: runs.filter((run) => run.status === 'interrupted' && run.resumable) };
  },
  readiness: async ({ home, env }) => checkReadiness(home, await env),
  overridingKeys: async ({ env }, { agents }) => overridingKeysOf(agents, await env),
};

export const projects: Handlers<'projects'> = {
  open: (_, { project }, context) => open(context, project),
  read: async ({ home, env }, { project }) => readProject(home, project, await env),
  usualPlace,
  create: async ({ home, env }, input, context) => open(context, await createProject(home, input, await env)),
  sample: async ({ home, env }, _, context) => {
    const project = await createSample(home, await env);
    saveSettings(home, project, sampleSettings());
    return open(context, project);
  },
  forget: ({ home }, { project }) => forgetProject(home, project),
  configure: ({ home }, { project, settings }, context) => {
    saveSettings(home, locateProject(project), settings);
    return open(context, project);
  },
};
