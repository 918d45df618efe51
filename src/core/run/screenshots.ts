import { screenshotsIn } from '../formats/screenshots';
import { lineageOf, type RunState } from './state';
import type { Task } from './task';

/** Its own, those of the tasks that it came from, and those that the whole run was given. */
export function screenshotsOf(state: RunState, task: Task): string[] {
  return screenshotsIn([...lineageOf(state, task).map(({ text }) => text), state.settings.context].join('\n'));
}
