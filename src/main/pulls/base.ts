// Fetches the branch that a run's pull requests are meant for.
import { ForgeTrouble } from '../../core/forge/trouble';
import { Problem } from '../../core/problem';
import { targetOf } from '../../core/run/work';
import type { Forges } from '../forges/forges';
import type { BaseFinder } from '../runs/base';
import { fetchBranch } from '../system/git/remotes';
import { upstreamOf } from '../system/git/tracking';

/** Without a forge or a token the run is refused. Any other trouble may pass, so it does with the last known base. */
export function baseFinder(forges: Forges): BaseFinder {
  return async (project, known, { state }) => {
    const own = targetOf(state);
    const { forge, remote } = await forges.connect(state.spec.project, own);
    const name = (await forges.find(state.spec.project, own))?.remote.name ?? remote.target;
    const fetched = async (branch: string): ReturnType<BaseFinder> => {
      const commit = await fetchBranch(project, remote, branch);
      return commit ? { remote: name, branch, commit } : undefined;
    };
    // What the repository remembers may be a guess at the default branch, which only the forge knows.
    const upstream = await upstreamOf(project, own);
    const wanted = state.base ? [state.base.branch] : [upstream.remote === name ? upstream.branch : '', own];
    try {
      for (const branch of new Set(wanted.filter(Boolean))) {
        const base = await fetched(branch);
        if (base) return base;
      }
      return await fetched((await forge.repository()).defaultBranch);
    } catch (error) {
      if (!(error instanceof ForgeTrouble)) throw error;
      if (known) return undefined;
      throw new Problem(
        `A pull request starts from what your team has shared, and this project has never fetched that. ${error.message}`,
      );
    }
  };
}
