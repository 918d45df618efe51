import type { Diff } from '../../../core/api/models';
import { Problem } from '../../../core/problem';
import type { Change, RunEvent } from '../../../core/run/events';
import { type Job, type RunState, taskOf } from '../../../core/run/state';
import { asVersion1 } from '../../../core/run/version-1-task';
import { patchBetween } from '../../system/git/patches';
import { cutPatch } from '../../workspace/changes';
import { type RunContext, storeCheckout } from '../../workspace/places';
import { boundaryRef } from '../../workspace/version-1';
import { JournalReader } from '../journal';

/** What one try changed. */
export async function tryDiff(context: RunContext, id: number, journal?: RunEvent[]): Promise<Diff> {
  const { state } = context;
  const job = state.jobs[id - 1];
  if (!job || !state.spec.repository)
    throw new Problem('This run had no history to save to, so its changes are not kept.', 'not-found');
  const isOld = !job.before && (state.version1 !== undefined || id < (state.firstJob ?? 0));
  if (!job.before && !isOld)
    throw new Problem('This try worked in the project folder, so its changes are not kept.', 'not-found');
  const next = state.jobs.find((each) => each.id > id && each.item === job.item && each.before);
  const { before, after } = isOld
    ? underVersion1(state, job, journal ?? new JournalReader(context.runFolder).next())
    : { before: job.before, after: job.after ?? next?.before };
  if (!before || !after) throw new Problem('The files after this try have not been kept yet.', 'not-found');

  const except = isOld ? asVersion1(taskOf(state, job.item)).foreign : [];
  const patch = await patchBetween(storeCheckout(context), before, after, { style: 'moves', except }).catch(() => {
    throw new Problem('The project’s history no longer holds the files of this try.', 'not-found');
  });
  return cutPatch(patch);
}

/** From the files before the try to the next that were kept of its task: before another try, or as a commit. */
function underVersion1(state: RunState, { id, item }: Job, journal: RunEvent[]): Partial<Change> {
  const events = journal.filter((event) => 'item' in event && event.item === item);
  const start = events.findIndex((event) => 'step' in event && 'session' in event.step && event.step.session === id);
  const [after] = events.slice(start + 1).flatMap((event) => {
    if (event.type === 'step-started' && event.step.kind === 'turn')
      return state.jobs[event.step.session - 1]?.before ?? boundaryRef(state, event.step.session);
    if (event.type === 'committed') return event.work?.files ?? String(Reflect.get(event, 'head'));
    if (event.type === 'dropped') return event.ref ?? boundaryRef(state, id);
    return (event.type === 'check-ended' && event.tree) || (event.type === 'shelved' && event.branch) || [];
  });
  return { before: boundaryRef(state, id), after };
}
