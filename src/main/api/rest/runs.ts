import * as z from 'zod';
import type { Api } from '../../../core/api/contract';
import type { RunRef } from '../../../core/api/desktop';
import { id, runId, text } from '../../../core/api/inputs';
import { Problem } from '../../../core/problem';
import { progressOf } from '../../../core/run/progress';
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

/** The contract calls a malformed id bad input, where a route does not find it. */
function refTo(project: string, run: string): RunRef {
  if (!runId.safeParse(run).success) throw new Problem(`This project has no run "${run}".`, 'not-found');
  return { project, run };
}

async function stopAndWait(api: Api, ref: RunRef, signal?: AbortSignal): Promise<void> {
  await api.runs.stop(ref);
  for await (const { live, breakdown } of await api.runs.watch(ref, { signal })) {
    if (breakdown) throw new Error(breakdown);
    if (!live) return;
  }
}

export const runs = {
  list: open
    .route(at('GET', '/runs', "List the project's runs, newest first"))
    .output(z.array(listed))
    .handler(async ({ context: { api, project } }) => {
      const { runs } = await api.runs.list({ project });
      return runs.map((run) => ({ ...run, run: run.id, app: run.isFlow ? run.flow : null, completed: run.settled }));
    }),

  get: open
    .route(at('GET', '/runs/{run}', "Read a run's progress and its open questions"))
    .input(inRun)
    .output(z.looseObject({ run: z.string(), status: z.string(), questions: z.array(question) }))
    .handler(async ({ context: { api, project }, input: { run } }) => {
      const state = await api.runs.get(refTo(project, run));
      const questions = state.tasks.flatMap((task) => (task.question ? { ...task.question, item: task.key } : []));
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
    .handler(async ({ context: { api, project }, input }) => ({
      ...OK,
      run: await api.flows.run({ ...input, project, flow: input.app, skipApproval: true }),
    })),

  stop: guarded
    .route(at('POST', '/runs/{run}/stop', 'Stop a run, and answer once its processes are gone'))
    .input(inRun)
    .output(ofRun)
    .handler(async ({ context: { api, project }, input: { run }, signal }) => {
      const ref = refTo(project, run);
      if ((await api.runs.get(ref)).status !== 'stopped') await stopAndWait(api, ref, signal);
      return { ...OK, run };
    }),

  resume: guarded
    .route(at('POST', '/runs/{run}/resume', 'Go on with a run that halted'))
    .input(inRun)
    .output(ofRun)
    .handler(async ({ context: { api, project }, input: { run } }) => {
      await api.runs.resume(refTo(project, run));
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
    .handler(async ({ context: { api, project }, input: { run, ...answer } }) => {
      await api.runs.answer({ ...answer, ...refTo(project, run) });
      return { ...OK, run };
    }),
};
