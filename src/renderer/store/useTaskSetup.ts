import { useCallback } from 'react';
import type { TaskSetup } from '../../core/api/models';
import { api } from './api';
import { type Loaded, useLoad } from './useLoad';

/** The project's `.ralph/config.yaml`, and how its worktrees would be set up. */
export function useTaskSetup(project: string): Loaded<TaskSetup> {
  return useLoad(
    useCallback(() => api.tasks.setup({ project }), [project]),
    { onFocus: true },
  );
}
