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

export const schedules: Handlers<'schedules'> = {
  list: (engine, { project }) => listSchedules(engine, project),
  save: (engine, input, { overrides }) => saveSchedule(engine, input, overrides),
  setPaused: (engine, { project, schedule, isPaused }) => setPaused(engine, project, schedule, isPaused),
  run: (engine, { project, schedule }) => runSchedule(engine, project, schedule),
  remove: ({ home }, { project, schedule }) => removeSchedule(home, project, schedule),
  restore: ({ home }, { project, schedule }) => restoreSchedule(home, project, schedule),
};

export const webhook: Handlers<'webhook'> = {
  read: ({ home }) => webhookState(home),
  configure: ({ home }, input) => {
    saveWebhook(home, input);
    return webhookState(home);
  },
  test: async ({ home }) => {
    await sendTest(home);
    return webhookState(home);
  },
};
