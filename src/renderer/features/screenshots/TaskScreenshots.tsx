import type { ReactNode } from 'react';
import { screenshotsOf } from '../../../core/run/screenshots';
import type { Task } from '../../../core/run/task';
import { useRunContext } from '../run/context';
import { Thumbnails } from './Thumbnails';

/** The screenshots that a run's task was given. Show its text beside them through `withoutScreenshots`. */
export function TaskScreenshots({ task }: { task: Task }): ReactNode {
  const { state, ref } = useRunContext();
  return <Thumbnails project={ref.project} names={screenshotsOf(state, task)} />;
}
