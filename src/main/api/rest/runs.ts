import * as z from 'zod';
import { id, text } from '../../../core/api/inputs';
import { progressOf } from '../../engine/views/progress';
import { runFlow } from '../../flows/runs';
import { inApp } from './apps';
import { at, guarded, OK, ok, open } from './base';

const inRun = z.object({ run: z.string() });
const ofRun = ok.extend({ run: z.string() });

const listed = z.object({
  run: z.string(),
  title: z.string(),
  app: z.string().nullable(),
  status: z.string(),
  verified: z.boolean(),
  resumable: z.boolean(),
  completed: z.int(),
  total: z.int(),
  needsYou: z.int(),
});

const question = z.object({
  item: z.string(),
  kind: z.string(),
  text: z.string(),
  options: z.array(z.object({ title: z.string(), text: z.string(), tradeoffs: z.string() })).optional(),
  document: z.object({ title: z.string(), text: z.string() }).optional(),
});

export const runs = {
  list: open
    .route(at('GET', '/runs', "List the project's runs, newest first"))
    .output(z.array(listed))
    .handler(({ context: { studio, project } }) =>
      studio
        .runs(project)
        .list()
        .runs.map((run) => ({ ...run, run: run.id, app: run.isFlow ? run.flow : null, completed: run.settled })),
    ),

  get: open
    .route(at('GET', '/runs/{run}', "Read a run's progress and its open questions"))
    .input(inRun)
    .output(z.looseObject({ run: z.string(), status: z.string(), questions: z.array(question) }))
    .handler(({ context: { studio, project }, input: { run } }) => {
      const state = studio.runs(project).load(run);
      const questions = state.items.flatMap((item) => (item.question ? { ...item.question, item: item.key } : []));
      return { ...progressOf(state), run, status: state.status, questions };
    }),

  start: guarded
    .route(at('POST', '/apps/{app}/runs', 'Run a flow or one of its loops, or continue its unfinished run', 201))
    .input(
      inApp.extend({
        loop: id.optional(),
        task: text.optional(),
        model: id.optional(),
        maxIterations: z.int().min(1).optional(),
      }),
    )
    .output(ofRun)
    .handler(async ({ context: { studio, project, server }, input: { app, ...request } }) => {
      const started = await runFlow(studio, { ...request, project, flow: app, overrides: server.overrides });
      return { ...OK, run: started.id };
    }),

  stop: guarded
    .route(at('POST', '/runs/{run}/stop', 'Stop a run, and answer once its processes are gone'))
    .input(inRun)
    .output(ofRun)
    .handler(async ({ context: { studio, project }, input: { run } }) => {
      const { status } = studio.runs(project).load(run);
      if (status === 'stopped') return { ...OK, run };
      await (await studio.send(project, run, { type: 'halt-requested', how: 'stop' }))?.finished;
      return { ...OK, run };
    }),

  resume: guarded
    .route(at('POST', '/runs/{run}/resume', 'Go on with a run that halted'))
    .input(inRun)
    .output(ofRun)
    .handler(async ({ context: { studio, project, server }, input: { run } }) => {
      await studio.resume(project, run, { overrides: server.overrides });
      return { ...OK, run };
    }),

  answer: guarded
    .route(at('POST', '/runs/{run}/answer', "Answer one of a run's questions"))
    .input(
      inRun.extend({
        item: id,
        accepted: z.boolean().default(true),
        text: text.default(''),
        choice: z.int().min(0).optional(),
      }),
    )
    .output(ofRun)
    .handler(async ({ context: { studio, project }, input: { run, ...answer } }) => {
      await studio.send(project, run, { type: 'answered', ...answer });
      return { ...OK, run };
    }),
};
