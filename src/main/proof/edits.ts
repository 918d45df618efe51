// The person's uncommitted edits, as far as they can matter to a check.
import { type Judges, roleOf } from '../../core/proof/roles';
import { covers } from '../system/git/status';
import { changedPaths } from '../system/git/trees';
import { enginePaths, storeCheckout, type TaskContext } from '../workspace/places';
import { isJudge } from './changes';

export interface Edits {
  paths: string[];
  /** Some are tests or their settings, which the work is then meant to pass. */
  hasJudges: boolean;
}

export async function editsBetween(
  context: TaskContext,
  range: [string, string],
  judges: () => Promise<Judges>,
): Promise<Edits> {
  const isEngines = covers(enginePaths(context.state));
  const changed = await changedPaths(storeCheckout(context), ...range);
  const paths = changed.filter((path) => !isEngines(path) && !/(^|\/)\.ralph(-flow)?\//.test(path));
  const known = paths.length ? await judges() : undefined;
  return { paths, hasJudges: paths.some((path) => isJudge(roleOf(path, known))) };
}
