import { screenshotsIn } from '../formats/screenshots';
import { findTask, lineageOf, type RunState } from './state';
import type { Task } from './task';

/** Its own, those of the tasks that it came from or is to change, and those that the whole run was given. */
export function screenshotsOf(state: RunState, task: Task): string[] {
  const subjects = (task.about ?? []).flatMap((key) => findTask(state, key) ?? []);
  return screenshotsIn(
    [...[...lineageOf(state, task), ...subjects].map(({ text }) => text), state.settings.context].join('\n'),
  );
}
