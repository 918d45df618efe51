// The commit from which a run's pull requests start.
import { Problem } from '../../core/problem';
import type { Base, PullFact } from '../../core/run/pulls/model';
import { targetOf } from '../../core/run/work';
import type { Checkout } from '../system/git/git';
import { lastKnownBase } from '../system/git/tracking';
import { projectCheckout, type RunContext } from '../workspace/places';

/**
 * Fetches the base into the person's repository. `known` is the run's own or, for a new run, what that repository
 * remembers. It gives nothing if the remote cannot be reached, and throws a `Problem` to refuse the run.
 */
export type BaseFinder = (project: Checkout, known: Base | undefined, context: RunContext) => Promise<Base | undefined>;

export interface FindsBase {
  findBase?: BaseFinder;
}

export async function baseFound(context: RunContext, find: BaseFinder | undefined): Promise<PullFact<'base-found'>> {
  const project = projectCheckout(context);
  const known = context.state.base ?? (await lastKnownBase(project, targetOf(context.state)));
  const base = (await find?.(project, known, context)) ?? known;
  if (!base)
    throw new Problem(
      'A pull request starts from what your team has shared, and this project knows of nothing shared. Connect it to its repository online, or choose another place for the work.',
    );
  return { type: 'base-found', remote: base.remote, branch: base.branch, commit: base.commit };
}
