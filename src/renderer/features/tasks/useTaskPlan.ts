import { useCallback, useEffect } from 'react';
import type { TaskPreview, TaskSetup } from '../../../core/api/models';
import type { ReadOptions, TaskEdit } from '../../../core/formats/tasks/types';
import { api } from '../../store/api';
import { useDraft } from '../../store/drafts';
import { type Loaded, useLoad } from '../../store/useLoad';
import { useTaskSetup } from '../../store/useTaskSetup';
import { toast } from '../../ui/Toasts';

const WATCH_MS = 600;

export type Reading = Pick<ReadOptions, 'flip' | 'independent'>;

export interface OpenTaskFile {
  plan: Loaded<TaskPreview>;
  setup: Loaded<TaskSetup>;
  /** Names the file, and how it is read, to the engine. */
  request: Reading & { project: string; file: string };
  read: (reading: Reading) => void;
  edit: (edit: TaskEdit) => Promise<TaskPreview>;
}

/** A task file's plan and the project's run settings, kept up with what is on disk. */
export function useTaskPlan(project: string, file: string): OpenTaskFile {
  const [{ flip, independent }, choose] = useDraft<Reading>(`reading:${project}:${file}`, {});
  const plan = useLoad(
    useCallback(() => api.tasks.plan({ project, file, flip, independent }), [project, file, flip, independent]),
    { onFocus: true },
  );
  const setup = useTaskSetup(project);
  const [reloadPlan, reloadSetup] = [plan.reload, setup.reload];
  useOutsideChanges(
    project,
    file,
    useCallback(() => {
      reloadPlan();
      reloadSetup();
    }, [reloadPlan, reloadSetup]),
  );

  const inherited = plan.data?.options;
  const request = { project, file, flip: flip ?? inherited?.flip, independent: independent ?? inherited?.independent };
  const edit = async (change: TaskEdit): Promise<TaskPreview> => {
    const before = plan.data;
    const after = await api.tasks.edit({ ...request, edit: change });
    plan.set(after);
    if (before && before.statesOrder !== after.statesOrder && after.tasks.length > 2 && !request.independent) {
      toast(
        after.statesOrder
          ? 'The file now states its order, so a task without links may start at once.'
          : 'The file states no order now, so its tasks run from top to bottom.',
      );
    }
    return after;
  };
  return { plan, setup, request, read: (reading) => choose({ flip, independent, ...reading }), edit };
}

/** The first answer counts as a change too, since the file may have been written after it was first read. */
function useOutsideChanges(project: string, file: string, onChange: () => void): void {
  useEffect(() => {
    let known: string | undefined;
    let isOver = false;
    const look = async (): Promise<void> => {
      if (isOver) return;
      // Whatever is wrong, loading the plan will put it in words.
      const stamp = await api.tasks.stamp({ project, file }).catch(() => 'unreadable');
      if (stamp !== known && !isOver) onChange();
      known = stamp;
      setTimeout(look, WATCH_MS);
    };
    setTimeout(look, WATCH_MS);
    return () => {
      isOver = true;
    };
  }, [project, file, onChange]);
}
