import { sourceOf } from '../../core/flow/source';
import type { RunState } from '../../core/run/state';
import { TrackerReader } from './classic/tracker-reader';
import type { TaskSource } from './context';
import { PlanSource } from './plan-source';
import { TaskFileSource } from './task-file-source';

/** A task that was given has no file to follow, and a run that was branched, or only tends its pull requests, has left its task files behind. */
export function taskSourcesOf(state: RunState): TaskSource[] {
  if (state.isTending) return [];
  const { project, flow, branchedFrom } = state.spec;
  const ofLoops = flow.loops.flatMap((loop): TaskSource[] => {
    const source = sourceOf(loop);
    if (source.kind === 'tracker') return [new TrackerReader(project, loop.key, source)];
    return source.kind === 'task-file' && !branchedFrom ? [new TaskFileSource(state, loop.key, source.file)] : [];
  });
  return flow.views.includes('plan') ? [...ofLoops, new PlanSource()] : ofLoops;
}
