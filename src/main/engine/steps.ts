import { messageOf, Problem } from '../../core/problem';
import type { Outcome, Step } from '../../core/run/events';
import { causeOf } from '../system/files';
import { GitError } from '../system/git/git';
import { commit } from '../workspace/commit';
import { guard, takeBaseline } from '../workspace/guard';
import { land } from '../workspace/landing';
import { mergeInBase } from '../workspace/merge-base';
import { prepare } from '../workspace/prepare';
import { replay } from '../workspace/replay';
import { drop, shelve } from '../workspace/shelf';
import { hookRunner, runSetup } from './commands';
import type { StepContext } from './context';
import { deliver } from './deliver';
import { Excerpt } from './excerpt';
import { runProof } from './proving';
import { takeTry } from './try';

/** Carries out a step. Any step may be repeated after a crash, and whatever goes wrong becomes a question. */
export async function perform(context: StepContext, step: Step): Promise<Outcome> {
  try {
    const outcome = await dispatch(context, step);
    // Only hooks need a worktree here to be set up.
    if (outcome.setup && step.kind !== 'prepare' && !context.task.hasHooks && context.workers?.takesAll(context))
      outcome.setup = undefined;
    return outcome.type === 'merge-conflicted' ? { ...outcome, output: Excerpt.of(outcome.output) } : outcome;
  } catch (error) {
    return blockedBy(error);
  }
}

export function blockedBy(error: unknown): Extract<Outcome, { type: 'step-blocked' }> {
  const message = error instanceof Problem ? messageOf(error) : `This step could not be done: ${causeOf(error)}`;
  return { type: 'step-blocked', message, output: error instanceof GitError ? Excerpt.of(error.output) : undefined };
}

function dispatch(context: StepContext, step: Step): Outcome | Promise<Outcome> {
  switch (step.kind) {
    case 'prepare':
      return prepare(context, context.workers?.takesAll(context));
    case 'setup':
      return runSetup(context, step);
    case 'turn':
      return context.workers?.perform(context, step) ?? takeTry(context, step);
    case 'prove':
      return context.workers?.perform(context, step) ?? runProof(context, step);
    case 'check':
      throw new Error('A check runs only within a proof');
    case 'baseline':
      return takeBaseline(context);
    case 'guard':
      return guard(context);
    case 'commit':
      return commit(context, step.session ? hookRunner(context, step.session) : undefined);
    case 'merge':
      return context.task.mend?.base ? mergeInBase(context, context.task.mend.base) : replay(context);
    case 'land':
      return land(context, step.commit);
    case 'shelve':
      return shelve(context);
    case 'drop':
      return drop(context);
    case 'deliver':
      return deliver(context);
  }
}
