// The rules that keep a stage's changes in bounds.
import { stageOf } from '../../core/flow/flow';
import type { Outcome } from '../../core/run/events';
import { differences, sideOf, snapshot } from '../system/git/trees';
import { type ItemContext, storeCheckout, workOf } from './places';

export function takeBaseline(context: ItemContext): Outcome {
  return { type: 'baseline-taken', snapshot: workOf(context).files };
}

/** Undoes what the turn changed against its stage's rules. */
export async function guard(context: ItemContext): Promise<Outcome> {
  const { state, item } = context;
  const { readOnly, freeze } = stageOf(state.spec.flow, item);
  const [store, work] = [storeCheckout(context), workOf(context)];
  const changes = await differences(store, item.guardSnapshot ?? work.start, work.files);

  // A frozen file that conflicts has to be edited to be merged.
  const frozen = new Set(freeze ? item.frozen[freeze]?.filter((path) => !item.conflicts.includes(path)) : []);
  const forbidden = changes.filter(({ path }) => readOnly || frozen.has(path));
  const files = await snapshot(store, work.files, sideOf(forbidden, 'before'));
  return {
    type: 'guarded',
    changed: changes.map(({ path }) => path),
    reverted: forbidden.map(({ path }) => path),
    work: forbidden.length ? { ...work, files } : undefined,
  };
}
