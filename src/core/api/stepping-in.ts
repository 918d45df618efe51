import { oc, type } from '@orpc/contract';
import { inJob, inRun, inTask, text } from './inputs';
import { agentChain } from './models';

/** What the person can do besides watching. `item` is the task's key. */
export const stepIn = {
  /** Goes into the task's next prompt, and every later one. */
  note: oc.input(inTask.extend({ text: text.trim().min(1) })),
  /** Ends the task's try, and opens that conversation in the agent's own interface. `sessions.finish` hands it back. */
  takeOver: oc.input(inTask),
  /** The part of a try's prompt that can be edited for a branch. */
  prompt: oc.input(inJob).output(type<string>()),
  /** The titles of the tasks of which the project has another result, from a run of the same past. */
  rivals: oc.input(inRun).output(type<string[]>()),
  /** Starts a new run from just before this try, on a new git branch, and answers with its id. */
  branch: oc
    .input(
      inJob.extend({
        /** In place of that try's prompt. The lines that ask for the result are added to it. */
        prompt: text.trim().min(1).optional(),
        /** In place of every role's chain. */
        agent: agentChain.element.optional(),
      }),
    )
    .output(type<string>()),
};
