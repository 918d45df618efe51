// What cannot be done with pull requests, and why.
import { usesWorkspace } from '../../flow/workspace';
import type { Deliver, RunSpec } from '../spec';
import { type RunState, taskOf } from '../state';
import { isSettled, type Task } from '../task';
import type { PullCommand } from './model';
import { findPull, isPushed } from './pull';

/** Why the work of such a run cannot be a pull request, if so. */
export function unfitForPulls({ flow, repository }: Pick<RunSpec, 'flow' | 'repository'>): string | undefined {
  if (usesWorkspace(flow, 'folder'))
    return 'A classic loop works in your folder itself, so its work cannot be a pull request.';
  return repository && !repository.gitDir
    ? undefined
    : 'This folder has no history of its own in Git, so its work cannot be a pull request.';
}

/** For a halted run whose work is to go to pull requests, or to leave them. */
export function turningRefusal(state: RunState, deliver: Deliver): string | undefined {
  if (deliver === 'pr') {
    if (state.deliver === 'in-place') return 'This run worked in your folder itself, so it cannot be a pull request.';
    const unfit = unfitForPulls(state.spec);
    if (unfit) return unfit;
    if (state.tasks.some(isHandingOn)) return 'A task of this run has yet to hand its tasks on. Resume it first.';
    const isEmpty =
      state.status === 'done' && !state.tasks.some(({ status, changes }) => status === 'done' && changes.length);
    return isEmpty ? 'This run has no work to put in a pull request.' : undefined;
  }
  if (isPushed(state))
    return 'The work of this run is in a pull request, and reaches your project when that is merged.';
  return deliver === 'branch' ? 'The work of this run is kept apart already, for its pull request.' : undefined;
}

export function pullRefusal(state: RunState, command: PullCommand): string | undefined {
  if (!('pull' in command)) return undefined;
  const pull = findPull(state, command.pull);
  if (!pull) return 'This run has no such pull request.';
  if (command.type === 'mend-requested' && !pull.pushed) return 'That pull request has not been sent yet.';
  const landsAgain = command.type === 'pull-moved' || (command.type === 'pull-seen' && command.seen.state === 'merged');
  return landsAgain && pull.unpushed.some(({ item }) => isHandingOn(taskOf(state, item)))
    ? 'A task of that pull request has yet to hand its tasks on.'
    : undefined;
}

/** Landing again would take it past that. */
function isHandingOn(task: Task): boolean {
  return task.phase === 'deliver' && !isSettled(task);
}

/** What may have been pushed is never rewritten. */
export function takeBackFromPullRefusal(state: RunState, tasks: Task[]): string | undefined {
  if (!tasks.some((task) => task.pull && task.changes.length > 0)) return undefined;
  return isPushed(state)
    ? 'This work is in a pull request, whose history stays as it is. Ask for changes, or close the pull request.'
    : 'This work is on its way to a pull request. Ask for changes, or add the work to your project first.';
}
