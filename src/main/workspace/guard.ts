// The rules that keep a stage's changes in bounds.
import { stageOf } from '../../core/flow/flow';
import type { Outcome } from '../../core/run/events';
import { differences, sideOf, snapshot } from '../system/git/trees';
import { storeCheckout, type TaskContext, workOf } from './places';

export function takeBaseline(context: TaskContext): Outcome {
  return { type: 'baseline-taken', snapshot: workOf(context).files };
}

/** Undoes what the try changed against its stage's rules. */
export async function guard(context: TaskContext): Promise<Outcome> {
  const { state, task } = context;
  const { readOnly, freeze } = stageOf(state.spec.flow, task);
  const [store, work] = [storeCheckout(context), workOf(context)];
  const changes = await differences(store, task.guardSnapshot ?? work.start, work.files);

  // A frozen file that conflicts has to be edited to be merged.
  const frozen = new Set(freeze ? task.frozen[freeze]?.filter((path) => !task.conflicts.includes(path)) : []);
  const forbidden = changes.filter(({ path }) => readOnly || frozen.has(path));
  const files = await snapshot(store, work.files, sideOf(forbidden, 'before'));
  return {
    type: 'guarded',
    changed: changes.map(({ path }) => path),
    reverted: forbidden.map(({ path }) => path),
    work: forbidden.length ? { ...work, files } : undefined,
  };
}
