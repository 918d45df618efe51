import { previewFirstCommit, startRepository } from '../projects/first-commit';
import { introduce } from '../projects/identity';
import { chooseProgram } from '../projects/programs';
import { runningRemedy, runRemedy } from '../projects/remedy-terminal';
import { startBranch } from '../projects/start-branch';
import { watchTools } from '../projects/tool-watch';
import { trustRepository } from '../projects/trust';
import { diagnostics } from '../sharing/diagnostics';
import { authorOf } from '../system/git/config';
import type { Handlers } from './base';

export const setup: Handlers<'setup'> = {
  run: ({ home, env }, input, { signal }) => runRemedy(home, env, input, signal),
  type: (_, { tool, keys }) => void runningRemedy(tool)?.write(keys),
  resize: (_, input) => void runningRemedy(input.tool)?.resize(input),
  choose: async ({ home, env }, { tool, program }) => chooseProgram(home, tool, program, await env),
  watch: (engine, _, { signal }) => watchTools(engine, signal),
  diagnostics: async ({ home, env, linearKey }) => diagnostics({ home, env: await env, linearKey }),
};

export const repository: Handlers<'repository'> = {
  trust: async (engine, { project }) => trustRepository({ cwd: project, env: await engine.env }),
  startBranch: (engine, { project }) =>
    engine.exclusively(project, async () => startBranch({ cwd: project, env: await engine.env })),
  preview: async (engine, { project }) => previewFirstCommit({ cwd: project, env: await engine.env }),
  start: (engine, { project, files }) =>
    engine.exclusively(project, async () => startRepository({ cwd: project, env: await engine.env }, files)),
  author: async (engine, { project }) => authorOf({ cwd: project, env: await engine.env }),
  introduce: async (engine, { project, isEverywhere, ...author }) =>
    introduce({ cwd: project, env: await engine.env }, author, isEverywhere),
};
