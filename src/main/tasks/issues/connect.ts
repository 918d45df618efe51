import { hostOf } from '../../../core/forge/sites';
import { type IssueQuery, queryName, TRACKER_TITLES } from '../../../core/formats/tasks/issues/query';
import { Problem } from '../../../core/problem';
import type { Engine } from '../../runs/engine';
import type { IssueTracker } from './tracker';

const NAME_LENGTH = 300;

/** Asks nothing of the network. `branch` is the one that a run began on, whose remote its pull requests go to. */
export async function connectTracker(
  engine: Engine,
  project: string,
  { kind, name }: IssueQuery,
  branch?: string,
): Promise<IssueTracker> {
  const what = kind === 'linear' ? 'project' : 'label';
  if (!name) throw new Problem(`Name the ${what} after “${kind}:”.`);
  if (name.length > NAME_LENGTH || /\p{Cc}/u.test(name))
    throw new Problem(`A ${what}'s name is one line of at most ${NAME_LENGTH} characters.`);
  if (kind === 'linear') {
    // The key may be in the person's profile.
    await engine.env;
    return new (await import('./linear-tracker')).LinearTracker(
      engine.linearKey.read('where you choose the tracker'),
      name,
    );
  }
  const connection = await engine.forges.connect(project, branch);
  const { site } = connection;
  if (site.kind !== kind) {
    const meant = queryName({ kind: site.kind, name });
    throw new Problem(`This project is on ${hostOf(site)}, which is not ${TRACKER_TITLES[kind]}. Use “${meant}”.`);
  }
  return new (await import('./forge-tracker')).ForgeTracker(connection, name);
}
