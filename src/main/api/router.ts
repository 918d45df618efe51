import { api } from './base';
import { board } from './board';
import { builder } from './builder';
import { flows, templates, trash } from './flows';
import { loop } from './loop';
import { app, projects } from './projects';
import { prompts, rehearsal } from './rehearsal';
import { replay } from './replay';
import { changes, runs, sessions } from './runs';
import { posts, server } from './server';
import { sharing, storage } from './sharing';
import { stepIn } from './stepping-in';
import { tasks } from './tasks';
import { repository, setup } from './welcome';
import { workflow } from './workflow';
import { worktrees } from './worktrees';

export const router = api.router({
  board,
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
