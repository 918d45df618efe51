import { oc, type } from '@orpc/contract';
import { inProject, inRun } from './inputs';
import { loopInput } from './loop';

/** Runs in which an agent proposes something, and the person decides. */
export const proposals = {
  /** Starts a run that plans the task, and answers with its id. */
  plan: oc
    .input(loopInput.pick({ project: true, task: true, linear: true, brief: true, attachments: true, host: true }))
    .output(type<string>()),
  /** The task file with a finished run's plan. It is written once, so edits to it stay. */
  openPlan: oc.input(inRun).output(type<string>()),
  /** Answers with the run that sets up the project's checks: the one that is under way, or a new one. */
  setUpChecks: oc.input(inProject).output(type<string>()),
};
