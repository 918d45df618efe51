import type { ChangedFile } from '../../../core/api/models';
import { isActive } from '../../../core/run/state';
import type { Task } from '../../../core/run/task';
import { type Queried, queries, useSteadyQuery } from '../../store/queries';
import { useRunContext } from '../run/context';

const REFRESH_MS = 1500;

/** Kept up to date while an agent is at work on them. */
export function useChangedFiles({ key, status, phase, changes, work }: Task): Queried<ChangedFile[]> {
  const { state, ref, replay } = useRunContext();
  const { project, run } = ref;
  // A run of version 1 has only its final files.
  const events = state.version1 ? undefined : replay?.events;
  const progress = [state.status, status, phase, changes.length, replay && [work?.files, work?.start, !events]].join();
  const isLive = !replay && isActive(state.status) && status === 'running';
  return useSteadyQuery(
    queries.changes.files.queryOptions({
      input: { project, run, item: key, events },
      // Each step of the task is a reason to look again.
      queryKey: ['changed-files', project, run, key, progress],
      refetchOnWindowFocus: true,
      refetchInterval: isLive && REFRESH_MS,
    }),
  );
}
