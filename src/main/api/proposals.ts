import { setUpChecks } from '../flows/set-up-checks';
import { openPlan, startPlanning } from '../tasks/planning';
import { type Handlers, starting } from './base';

export const proposals: Handlers<'proposals'> = {
  plan: starting(startPlanning),
  openPlan: (engine, { project, run }) => openPlan(engine.runs(project).load(run)),
  setUpChecks: (engine, { project }, { overrides }) => setUpChecks(engine, project, overrides),
};
