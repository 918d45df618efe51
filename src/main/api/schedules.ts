import type { Api } from '../../core/api/contract';
import type { ScheduleView } from '../../core/api/schedules';
import { remoteOf } from '../remote/remote';
import type { Engine } from '../runs/engine';
import {
  listSchedules,
  removeSchedule,
  restoreSchedule,
  runSchedule,
  saveSchedule,
  setPaused,
} from '../schedules/manage';
import { sendTest } from '../schedules/webhook/send';
import { saveWebhook, webhookState } from '../schedules/webhook/settings';
import type { Handlers } from './base';

type Named = { project: string; schedule: string };

/** Does it on the computer where the schedule lives. */
function wherever<Input extends Named, Output>(
  here: (engine: Engine, input: Input) => Promise<Output>,
  there: (api: Api, input: Input) => Promise<Output>,
): (engine: Engine, input: Input) => Promise<Output> {
  return (engine, input) => {
    const elsewhere = remoteOf(engine).schedules;
    const host = elsewhere.hostOf(input.project, input.schedule);
    if (!host) return here(engine, input);
    return elsewhere.steer(input.project, host, (api, project) => there(api, { ...input, project }));
  };
}

const pause = wherever<Named & { isPaused: boolean }, ScheduleView>(
  (engine, { project, schedule, isPaused }) => setPaused(engine, project, schedule, isPaused),
  (api, input) => api.schedules.setPaused(input),
);
const runNow = wherever<Named, string>(
  (engine, { project, schedule }) => runSchedule(engine, project, schedule),
  (api, input) => api.schedules.run(input),
);

export const schedules: Handlers<'schedules'> = {
  list: (engine, { project }) => {
    const own = listSchedules(engine, project);
    const all = [...own.schedules, ...remoteOf(engine).schedules.list(project)];
    return { ...own, schedules: all.sort((a, b) => a.createdAt - b.createdAt) };
  },
  save: (engine, input, { overrides: { host: wanted = input.host, ...flags } = {} }) => {
    const elsewhere = remoteOf(engine).schedules;
    const host = input.schedule ? elsewhere.hostOf(input.project, input.schedule) : wanted;
    return host ? elsewhere.save(host, input, flags) : saveSchedule(engine, input, flags);
  },
  setPaused: async (engine, input) => {
    const [view, elsewhere] = [await pause(engine, input), remoteOf(engine).schedules];
    return elsewhere.hostOf(input.project, input.schedule) ? elsewhere.viewOf(input.project, input.schedule) : view;
  },
  run: async (engine, input) => {
    const [run, remote] = [await runNow(engine, input), remoteOf(engine)];
    if (!remote.schedules.hostOf(input.project, input.schedule)) return run;
    engine.runs(input.project).locate(run);
    await remote.attend({ project: input.project, run });
    return run;
  },
  remove: wherever<Named, unknown>(
    ({ home }, { project, schedule }) => removeSchedule(home, project, schedule),
    (api, input) => api.schedules.remove(input),
  ),
  restore: wherever<Named, unknown>(
    ({ home }, { project, schedule }) => restoreSchedule(home, project, schedule),
    (api, input) => api.schedules.restore(input),
  ),
};

export const webhook: Handlers<'webhook'> = {
  read: ({ home }) => webhookState(home),
  configure: ({ home }, input) => {
    saveWebhook(home, input);
    return webhookState(home);
  },
  test: async ({ home, env }) => {
    // It names the proxy.
    await env;
    await sendTest(home);
    return webhookState(home);
  },
};
