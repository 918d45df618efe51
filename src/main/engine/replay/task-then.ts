import { fold } from '../../../core/run/apply';
import { findTask } from '../../../core/run/state';
import type { TaskContext } from '../../workspace/places';
import { JournalReader } from '../journal';

/** The task after that many events, if it existed. Whatever leads to the disk is taken off it, since that is as it is now. */
export function asItWas(context: TaskContext, events: number): TaskContext | undefined {
  const state = fold(new JournalReader(context.runFolder).next().slice(0, events));
  const task = findTask(state, context.task.key);
  return task && { ...context, state: { ...state, version1: undefined }, task: { ...task, unsaved: undefined } };
}
