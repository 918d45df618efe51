// A task that was done on the person's branch may build on commits that they have not shared.
import type { Work } from '../../core/run/events';
import { headOf, resolvedAs, targetOf } from '../../core/run/work';
import { logOf, mergeBase } from '../system/git/commits';
import { branchTip } from '../system/git/refs';
import { changedPaths, differences } from '../system/git/trees';
import { storeCheckout, type TaskContext } from './places';

/** The files in which resolving these conflicts would put such commits' lines in a pull request, without their leave. */
export async function unsharedAmong(context: TaskContext, work: Work, conflicts: string[]): Promise<string[]> {
  const [{ state, task }, store] = [context, storeCheckout(context)];
  const tip = task.pull && (await branchTip(store, targetOf(state)));
  // What a task has added to their branch built on that branch, wherever it has gone since.
  const isFromTheirs = task.added?.changes[0]?.before === work.base;
  const theirs = isFromTheirs ? work.base : tip && (await mergeBase(store, work.base, tip));
  if (!theirs || !state.base) return [];
  const own = new Set(state.tasks.flatMap(({ added }) => added?.commits.map(({ id }) => id) ?? []));
  const unshared = new Set<string>();
  for (const { id, parents } of await logOf(store, theirs, state.base.commit)) {
    const [parent, merged] = parents;
    if (parent && !merged && !own.has(id)) for (const path of await changedPaths(store, parent, id)) unshared.add(path);
  }
  // Where the task has moved a file, the conflict has the new name.
  const gone = (await differences(store, work.base, headOf(work))).flatMap(({ path, after }) => (after ? [] : path));
  const allowed = resolvedAs(task, 'commit');
  return [...new Set([...conflicts, ...gone])].filter((path) => unshared.has(path) && !allowed.includes(path));
}
