import { previewFirstCommit, startRepository } from '../projects/first-commit';
import { chooseProgram } from '../projects/programs';
import { runningRemedy, runRemedy } from '../projects/remedy-terminal';
import { trustRepository } from '../projects/trust';
import { diagnostics } from '../sharing/diagnostics';
import { api, inProject, streamed } from './base';

export const setup = {
  run: api.setup.run.handler(({ context, input, signal }) =>
    streamed(runRemedy(context.engine.home, context.engine.env, input, signal), signal),
  ),
  type: api.setup.type.handler(({ input }) => void runningRemedy(input.tool)?.write(input.keys)),
  resize: api.setup.resize.handler(({ input }) => void runningRemedy(input.tool)?.resize(input)),
  choose: api.setup.choose.handler(async ({ context: { engine }, input }) =>
    chooseProgram(engine.home, input.tool, input.program, await engine.env),
  ),
  diagnostics: api.setup.diagnostics.handler(async ({ context }) => {
    const { home, env, linearKey } = context.engine;
    return diagnostics({ home, env: await env, linearKey });
  }),
};

export const repository = {
  trust: api.repository.trust.handler(
    inProject(async (engine, { project }) => trustRepository({ cwd: project, env: await engine.env })),
  ),
  preview: api.repository.preview.handler(
    inProject(async (engine, { project }) => previewFirstCommit({ cwd: project, env: await engine.env })),
  ),
  start: api.repository.start.handler(
    inProject((engine, { project, files }) =>
      engine.exclusively(project, async () => startRepository({ cwd: project, env: await engine.env }, files)),
    ),
  ),
};
