// An agent may reset, stash or clean the person's edits away in its copy. Their folder keeps them, so the checks have to see them.
import { headOf, type Work } from '../../core/run/work';
import { mergeCommits } from '../system/git/merge';
import { covers } from '../system/git/status';
import { changedPaths } from '../system/git/trees';
import { enginePaths, type Recording, storeCheckout } from './places';
import type { WorkContext } from './survey';

/** The work with any such edits laid over it again. */
export async function withEditsPutBack(context: WorkContext & Recording, work: Work): Promise<Work> {
  const isEngines = covers(enginePaths(context.state));
  const edited = new Set((await context.survey()).edits?.paths.filter((path) => !isEngines(path)));
  const [store, head, { start, files }] = [storeCheckout(context), headOf(work), work];
  if (edited.size === 0 || !(await changedPaths(store, start, files)).some((path) => edited.has(path))) return work;

  const own = await mergeCommits(store, { base: start, ours: head, theirs: files });
  if (own.conflicts.length) return work;
  const whole = await mergeCommits(store, { base: head, ours: own.commit, theirs: start });
  const restored = whole.conflicts.length ? [] : await changedPaths(store, files, whole.commit);
  if (restored.length === 0) return work;
  const message = `In its own copy the agent took back your uncommitted changes to ${restored.slice(0, 10).join(', ')}. They were put back.`;
  if (!context.state.warnings.includes(message)) context.record({ type: 'warned', message });
  return { ...work, files: whole.commit };
}
