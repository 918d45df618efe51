import type { ContractRouterClient, InferContractRouterInputs } from '@orpc/contract';
import { board } from './board';
import { builder } from './builder';
import { flows } from './flows';
import { loop } from './loop';
import { app, projects } from './projects';
import { prompts } from './prompts';
import { rehearsal } from './rehearsal';
import { replay } from './replay';
import { changes, runs, sessions } from './runs';
import { posts, server } from './server';
import { sharing, storage } from './sharing';
import { stepIn } from './stepping-in';
import { tasks } from './tasks';
import { templates } from './templates';
import { trash } from './trash';
import { repository, setup } from './welcome';
import { workflow } from './workflow';
import { worktrees } from './worktrees';

/** Everything that the window can ask of the engine. A refusal's message is written for the person. */
export const contract = {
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
  changes,
  sessions,
  tasks,
  worktrees,
};

export type Api = ContractRouterClient<typeof contract>;

/** What each procedure is given, by group and name. */
export type Inputs = InferContractRouterInputs<typeof contract>;
