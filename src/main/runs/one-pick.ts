// Of a best of several, only one run may go on towards the person's branch, whoever resumes it and how.
import { contenderOf } from '../../core/best/contender';
import { contendersOf, pickOf } from '../../core/best/group';
import { Problem } from '../../core/problem';
import type { RunState } from '../../core/run/state';
import { hasQueue } from '../../core/run/work';
import { withLock } from '../system/lock';
import type { Resumption } from './resume';
import type { RunStore } from './store';

/** Nobody else picks in the group meanwhile, in any process. */
export function withGroup<T>(runs: RunStore, group: string, work: () => Promise<T>): Promise<T> {
  return withLock(runs.lockFolder, `pick-${group}`, work);
}

/** `resume` has recorded where the work goes by the time that it resolves, so the next to ask sees the pick. */
export async function asOnlyPick<T>(
  runs: RunStore,
  state: RunState,
  { command, overrides }: Resumption,
  resume: () => Promise<T>,
): Promise<T> {
  const contender = contenderOf(state);
  const deliver = command?.type === 'delivery-chosen' ? command.deliver : (overrides?.deliver ?? state.deliver);
  if (!contender || deliver === 'branch' || command?.type === 'halt-requested') return resume();
  if (deliver === 'in-place')
    throw new Problem('This run is one of several on the same task, so it cannot work in your folder.', 'conflict');
  return withGroup(runs, contender.group, async () => {
    const rival = pickOf(contendersOf(runs.list().runs, contender.group).filter(({ id }) => id !== state.spec.id));
    if (rival)
      throw new Problem(`You have picked ${rival.contender.name} already, and only one can be added.`, 'conflict');
    if (state.deliver === 'branch' && !hasQueue(state))
      throw new Problem(`${contender.name} has no finished work to add.`, 'conflict');
    return resume();
  });
}
