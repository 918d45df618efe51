// What agents have proposed to the person: a plan, or checks.
import type { ProposedCheck } from '../flow/checks';
import { type Flow, stageOf } from '../flow/flow';
import type { NewTask } from '../formats/tasks/append';
import { verifies } from '../proof/proof';
import type { RunState } from './state';
import type { Task } from './task';

export function proposesPlan({ loops }: Flow): boolean {
  return loops.some(({ stages }) => stages.some(({ produces }) => produces?.proposal));
}

export function proposesChecks({ loops }: Flow): boolean {
  return loops.some(({ stages }) => stages.some((stage) => stage.proposesChecks));
}

/** The newest, once it is finished. `version` counts the plans that the run has made, since a review can ask for another. */
export function proposedPlan({
  spec,
  tasks,
  jobs,
}: RunState): { asked: Task; tasks: NewTask[]; version: number } | undefined {
  if (!proposesPlan(spec.flow)) return undefined;
  const plans = tasks.flatMap((asked) => {
    const note = asked.notes.findLast(({ stage }) => stageOf(spec.flow, { ...asked, stage }).produces?.proposal);
    return asked.status === 'done' && note?.items?.length ? { asked, tasks: note.items } : [];
  });
  const [first, last] = [plans[0], plans.at(-1)];
  const version = jobs.filter(({ result }) => result?.items?.length).length;
  return first && last && { asked: first.asked, tasks: last.tasks, version };
}

export function proposedChecks({ notes = [] }: Partial<Pick<Task, 'notes'>>): ProposedCheck[] {
  return notes.findLast((note) => note.checks)?.checks ?? [];
}

/** The task whose checks have passed, and wait for the person's yes or no. */
export function proposalToAnswer({ spec, tasks, status, discarded }: RunState): Task | undefined {
  if (status !== 'waiting' || discarded) return undefined;
  return tasks.find(
    (task) => task.question?.kind === 'approval' && stageOf(spec.flow, task).proposesChecks && isProved(task),
  );
}

/** Those that the person has accepted, and whose files have reached the project. */
export function acceptedChecks({ tasks }: RunState): ProposedCheck[] {
  const accepted = tasks.filter((task) => task.status === 'done' && !task.queued && isProved(task));
  return accepted.map(proposedChecks).findLast((checks) => checks.length > 0) ?? [];
}

function isProved({ proof }: Task): boolean {
  return proof !== undefined && verifies(proof);
}
