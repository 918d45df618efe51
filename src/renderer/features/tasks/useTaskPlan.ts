import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import type { TaskPreview, TaskSetup } from '../../../core/api/models';
import { issueQueryOf } from '../../../core/formats/tasks/issues/query';
import type { ReadOptions, TaskEdit } from '../../../core/formats/tasks/types';
import { api } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { overwrite, type Queried, queries, refresh, useSteadyQuery } from '../../store/queries';
import { useTaskSetup } from '../../store/useTaskSetup';
import { toast } from '../../ui/Toasts';

const WATCH_MS = 600;

type Reading = Pick<ReadOptions, 'flip' | 'independent'>;

export interface OpenTaskFile {
  plan: Queried<TaskPreview>;
  setup: Queried<TaskSetup>;
  /** Names the file, and how it is read, to the engine. */
  request: Reading & { project: string; file: string };
  read: (reading: Reading) => void;
  edit: (edit: TaskEdit) => Promise<TaskPreview>;
  undo: () => Promise<void>;
}

/** A task file's plan and the project's run settings, kept up with what is on disk. */
export function useTaskPlan(project: string, file: string): OpenTaskFile {
  const [{ flip, independent }, choose] = useDraft<Reading>(`reading:${project}:${file}`, {});
  const { data: stamp } = useQuery({
    queryKey: queries.tasks.stamp.queryKey({ input: { project, file } }),
    // Whatever is wrong, loading the plan will put it in words.
    queryFn: () => api.tasks.stamp({ project, file }).catch(() => 'unreadable'),
    refetchInterval: WATCH_MS,
  });
  const planning = queries.tasks.plan.queryOptions({
    input: { project, file, flip, independent },
    // Read after the first stamp, so that no write can fall between the two unnoticed.
    enabled: stamp !== undefined,
    // Reading a tracker costs requests, of which there is an allowance.
    refetchOnWindowFocus: !issueQueryOf(file),
  });
  const plan = useSteadyQuery(planning);
  const setup = useTaskSetup(project);
  useEffect(() => {
    if (stamp === undefined) return;
    refresh(queries.tasks.plan.key());
    refresh(queries.tasks.setup.key());
  }, [stamp]);

  const inherited = plan.data?.options;
  const request = { project, file, flip: flip ?? inherited?.flip, independent: independent ?? inherited?.independent };
  const edit = async (change: TaskEdit): Promise<TaskPreview> => {
    const before = plan.data;
    const after = await api.tasks.edit({ ...request, edit: change });
    overwrite(planning.queryKey, after);
    if (before && before.statesOrder !== after.statesOrder && after.tasks.length > 2 && !request.independent) {
      toast(
        after.statesOrder
          ? 'The file now states its order, so a task without links may start at once.'
          : 'The file states no order now, so its tasks run from top to bottom.',
      );
    }
    return after;
  };
  const undo = async (): Promise<void> => overwrite(planning.queryKey, await api.tasks.undo(request));
  return { plan, setup, request, read: (reading) => choose({ flip, independent, ...reading }), edit, undo };
}
