import { api } from './base';
import { builder } from './builder';
import { changes } from './changes';
import { flows, templates, trash } from './flows';
import { loop } from './loop';
import { app, projects } from './projects';
import { prompts, rehearsal } from './rehearsal';
import { replay } from './replay';
import { rest } from './rest';
import { runs, sessions } from './runs';
import { posts, server } from './server';
import { sharing, storage } from './sharing';
import { stepIn } from './stepping-in';
import { tasks } from './tasks';
import { repository, setup } from './welcome';
import { workflow } from './workflow';
import { worktrees } from './worktrees';

const areas = api.router({
  templates,
  builder,
  flows,
  trash,
  sharing,
  storage,
  workflow,
  stepIn,
  replay,
  changes,
  loop,
  prompts,
  rehearsal,
  server,
  posts,
  setup,
  repository,
  app,
  projects,
  runs,
  sessions,
  tasks,
  worktrees,
});

/** The window reaches it over a message port. The procedures that have a route are served over HTTP as well. */
export const router = { ...areas, rest };
